// A rig's real cameras. docs/guides/cameras.md describes them.
#pragma once

#include "common/base/error.h"
#include "common/rig/cameras/camera_settings.h"
#include "vision/camera.h"
#include "vision/cameras/report.h"

typedef struct Cameras Cameras;

// Opens and starts every camera of the rig. Frames are stamped on CLOCK_MONOTONIC.
Cameras *cameras_open(const RigCameras *list, Error *error);
// In the rig's order.
Camera *cameras_get(Cameras *cameras, int index);
// What was found when that camera was opened, or NULL for a picture file. The cameras own it.
const CameraReport *cameras_report(const Cameras *cameras, int index);
// Whether an automatic gain met its limit, with a message for the user. True only at the first
// call.
bool cameras_take_notice(Cameras *cameras, Error *notice);
// Takes NULL too.
void cameras_free(Cameras *cameras);

// Calls back for each camera that libcamera knows, in use or not.
bool cameras_list(void (*found)(void *context, const char *id, const char *model), void *context,
                  Error *error);

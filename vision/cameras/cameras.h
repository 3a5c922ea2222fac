// A rig's real cameras. docs/guides/cameras.md describes them.
#pragma once

#include "common/base/error.h"
#include "common/rig/cameras/camera_settings.h"
#include "vision/camera.h"
#include "vision/cameras/report.h"

typedef struct Cameras Cameras;

// Opens and starts every camera of the rig. Returns them for cameras_free, or NULL. Frames are
// stamped on CLOCK_MONOTONIC.
Cameras *cameras_open(const RigCameras *list, Error *error);
// Returns the camera at an index in the rig's order. `cameras` keeps ownership.
Camera *cameras_get(Cameras *cameras, int index);
// Returns what was found when a camera was opened, or NULL for a picture file. `cameras` owns it.
const CameraReport *cameras_report(const Cameras *cameras, int index);
// Returns whether an automatic gain met its limit, and fills `notice` with a message for the user.
// Only the first call can return true.
bool cameras_take_notice(Cameras *cameras, Error *notice);
// Stops and frees the cameras. Takes NULL too.
void cameras_free(Cameras *cameras);

// A rig's real cameras. docs/cameras.md describes them.
#pragma once

#include "common/rig/rig.h"
#include "vision/camera.h"

typedef struct Cameras Cameras;

// Opens and starts every camera of the rig. Frames are stamped on CLOCK_MONOTONIC.
Cameras *cameras_open(const Rig *rig, Error *error);
// In the rig's order.
Camera *cameras_get(Cameras *cameras, int index);
// Takes NULL too.
void cameras_free(Cameras *cameras);

// Calls back for each camera that libcamera knows, in use or not.
bool cameras_list(void (*found)(void *context, const char *id, const char *model), void *context,
                  Error *error);

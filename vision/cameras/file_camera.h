// A camera that is a picture file, which another program keeps replacing by rename.
#pragma once

#include "common/rig/rig.h"
#include "vision/camera.h"

typedef struct {
    Camera camera; // first, so that a Camera is also its FileCamera
    RigCamera settings;
    Picture picture; // that is lent
} FileCamera;

// Whether the device is file:PATH.
bool file_camera_wanted(const RigCamera *settings);
// The file need not exist yet. End it with file_camera_release, which also takes a zeroed one.
bool file_camera_init(FileCamera *file, const RigCamera *settings, Error *error);
void file_camera_release(FileCamera *file);

// A camera that is a picture file, which another program keeps replacing by rename.
#pragma once

#include "common/rig/rig.h"
#include "vision/camera.h"

typedef struct {
    Camera camera; // first, so that a Camera is also its FileCamera
    RigCamera settings;
    Picture picture; // behind the frame that is lent out
} FileCamera;

// Returns whether the camera's device is file:PATH.
bool file_camera_wanted(const RigCamera *settings);
// Sets the camera up for file_camera_release. Returns false if the path is missing from the
// setting; the file itself need not exist yet.
bool file_camera_init(FileCamera *file, const RigCamera *settings, Error *error);
// Frees the picture that the camera holds. Takes a zeroed camera too.
void file_camera_release(FileCamera *file);

// A live camera: one of libcamera's, set up and locked as a rig says.
#pragma once

#include "vision/cameras/live/sensor.h"
#include "vision/cameras/live/stream.h"
#include "vision/cameras/live/usb/usb_camera.h"

typedef struct {
    Stream stream; // has the Camera
    Sensor *sensor;
    UsbCamera usb;
    CameraReport report;
    int64_t started_ns;
} LiveCamera;

// Opens the camera and starts its stream, or returns false. End it with live_camera_release, also
// after a failure.
bool live_camera_start(LiveCamera *live, const RigCamera *settings, Error *error);
// Waits for frames, lets the camera choose what the rig leaves to it, and locks every setting. A
// lock that cannot be set goes into the report. Returns false only if the camera fails.
bool live_camera_lock(LiveCamera *live, Error *error);
// Stops and closes the camera. Takes a zeroed one too.
void live_camera_release(LiveCamera *live);

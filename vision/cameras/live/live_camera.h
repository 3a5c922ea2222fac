// A camera of libcamera's, set up as a rig says.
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

// Starts the stream. End it with live_camera_release, also after a failure or if it is zeroed.
bool live_camera_start(LiveCamera *live, const RigCamera *settings, Error *error);
// Waits for frames, lets the camera choose what the rig leaves to it, and locks everything.
// A lock that cannot be set is no failure, and goes into the report.
bool live_camera_lock(LiveCamera *live, Error *error);
void live_camera_release(LiveCamera *live);

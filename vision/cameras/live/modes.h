// Chooses a camera's frame format and its sensor's mode.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/sensor.h"

// Configures the sensor for the rig's frames, in the mode that shows most of the scene. Fills in
// the report's sensor size and crop. Returns false if the camera has no suitable format, or refuses
// it.
bool modes_configure(Sensor *sensor, const RigCamera *settings, CameraReport *report, Error *error);

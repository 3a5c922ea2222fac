// Finds a gain by looking at the frames, for a camera that does not say which one it chose.
#pragma once

#include "vision/cameras/live/sensor.h"
#include "vision/cameras/live/stream.h"

// Sets the gain that brings the frames' mean level nearest to `level`. If a limit keeps it far from
// that, the report says so. Returns false only if the camera fails.
bool gain_search_run(const Sensor *sensor, Stream *stream, double level, CameraReport *report,
                     Error *error);

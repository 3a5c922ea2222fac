// Turns the frames of a scan into examples, once a solve has proved what they showed.
#pragma once

#include "vision/robot/observations.h"

// Adds each of the look's frames to its camera's examples, as a picture of this cube, and fits the
// views again. `calibration` must be the one that the look was read with. Nothing is added if the
// views have no colours, or know other colours than the cube has. Sets `is_taught` to whether it
// was. Returns false if there is no memory.
bool teaching_add_scan(VisionCalibration *calibration, const Observations *observations,
                       const Cube *cube, bool *is_taught, Error *error);

// The outline of each face in a camera's picture, as a grid that a person can see and drag.
#pragma once

#include "vision/robot/vision_calibration.h"

// Fits a grid to the patches of each face that has enough of them, in pictures of this size.
void outline_fit(CalibratedCamera *camera, int width, int height);
// Returns whether the whole of a face of that size lies on this side of the grid's horizon, where
// its homography divides by zero.
bool outline_is_usable(const Grid *grid, int size);

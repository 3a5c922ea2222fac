// The plot of the colours that calibration has learnt.
#pragma once

#include "calibration/storage/calibrated_rig.h"

// Writes a PNG plot of the readings that the cameras were taught, and of the closest two colours.
// The cameras must have colours.
bool plot_colours(const CalibratedRig *calibrated, const char *path, Error *error);

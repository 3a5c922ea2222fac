// Sets a camera's exposure, gains, focus and settling time.
#pragma once

#include "calibration/sequence/sequence.h"

// The cube must be scrambled, so that every view has bright stickers in each channel.
bool exposure_calibrate(Parade *parade, int camera, json_t *report);

// Sets a camera's exposure, gains, focus and settling time.
#pragma once

#include "calibration/sequence/sequence.h"

// Changes the camera's settings in the rig, and adds them to the report. The cube must be
// scrambled, so that every view has bright stickers in each channel.
bool exposure_calibrate(CalibrationSequence *sequence, int camera, json_t *report);

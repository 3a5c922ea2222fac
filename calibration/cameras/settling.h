// Measures how long a camera's picture takes to settle after a motion.
#pragma once

#include "calibration/sequence/sequence.h"

// Moves the arms several times, and sets the camera's settle_ms in the rig. Fails if the picture
// never settles.
bool settling_time(CalibrationSequence *sequence, int camera);

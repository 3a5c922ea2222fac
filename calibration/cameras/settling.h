// How long a picture takes to settle after a motion.
#pragma once

#include "calibration/sequence/sequence.h"

// Sets the camera's settle_ms.
bool settling_time(Parade *parade, int camera);

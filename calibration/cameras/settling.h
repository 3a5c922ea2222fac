// How long a picture takes to settle after a motion.
#pragma once

#include "calibration/cameras/parade.h"

// Sets the camera's settle_ms.
bool settling_time(Parade *parade, int camera);

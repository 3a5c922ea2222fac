// Brings the slides to where one wrist can turn layers of the cube by itself.
#pragma once

#include "calibration/calibration.h"
#include "controller/robot/homing/mover.h"

// The wrists must be at 0.
bool grip_for_turning(const Calibrator *calibrator, Mover *mover, Arm arm);

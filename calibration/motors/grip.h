// The grip in which one wrist can turn layers of the cube by itself.
#pragma once

#include "calibration/calibrator.h"
#include "controller/robot/homing/mover.h"

// Brings the slides to that grip for this arm, or fails if the rig has none. The wrists must be at
// 0.
bool grip_for_turning(const Calibrator *calibrator, Mover *mover, Arm arm);

// A servo does not say where it is, so a camera times it.
#pragma once

#include "calibration/calibration.h"
#include "controller/robot/homing/mover.h"

// A slide with no cube, or a wrist or a flipper that can move one. It sets the speed, unless no
// camera sees it move.
bool servo_time(const Calibrator *calibrator, const Controller *controller, Mover *mover, int joint);

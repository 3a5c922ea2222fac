// A servo does not say where it is, so a camera times it.
#pragma once

#include "calibration/calibration.h"
#include "controller/station/motion/mover.h"

// With no cube. It sets the speed, unless no camera sees the finger move.
bool servo_time(const Calibrator *calibrator, const Robot *robot, Mover *mover, int joint);

// The motor step's tasks for a wrist. Each returns false if it fails, or the person goes back.
#pragma once

#include "calibration/motors/motor_task.h"

// Finds a wrist's direction, steps, home offset and backlash. The arms must be open.
bool wrist_task_measure(MotorStep *step, int joint);
// Finds how far a layer lags behind the wrist, which must be able to turn a layer by itself.
bool wrist_task_set_overshoot(MotorStep *step, int joint);

// The motor step's tasks for a slide. Each returns false if it fails, or the person goes back.
#pragma once

#include "calibration/motors/motor_task.h"

// Finds a stepper slide's direction, and then its home sensor if it has one.
bool slide_task_find_home(MotorStep *step, int joint);
// Finds a slide's position at each depth, against a cube that a person holds.
bool slide_task_measure(MotorStep *step, int joint);

// The words with which calibration tells a person which motor it means, and in which units.
#pragma once

#include "common/rig/rig.h"

typedef struct {
    char text[192];
} MotorWords;

// Returns the motor's name, its part and its pins, as in "wrist R (the gripper on the right: step
// D2, direction D5 on board uno)".
MotorWords motor_words_identify(const Rig *rig, int joint);
// Returns the unit in which the motor is nudged: "steps" or "microseconds". The text is static.
const char *motor_words_unit(const RigMotor *motor);
// Returns how large that unit is, and its direction, as in "One degree is about 4.4 steps, and + is
// clockwise".
MotorWords motor_words_scale(const Rig *rig, int joint);

// A partial rig: a copy of a rig with only some of its devices and joints. Hardware that is opened
// for it needs nothing else to be wired, and can move nothing else.
#pragma once

#include "common/rig/rig.h"

typedef struct {
    unsigned devices, joints; // bits, by the indices of the whole rig
    bool has_pwm_light; // without it, the light's PWM chip need not be there yet
} RigPortion;

typedef struct {
    RigPortion portion;
    Rig rig; // its devices are numbered afresh, and none of its motors is faster than a test
} PartialRig;

// Fills `partial` with a portion of the rig. The portion's joints must be on its devices.
void partial_rig_make(const Rig *whole, RigPortion portion, PartialRig *partial);
// Returns the most steps that one test may move a stepper by.
int partial_rig_most_steps(const Rig *rig, int joint);
// Returns the speed at which a motor is tested, in steps or microseconds a second.
int partial_rig_test_speed(const Rig *rig, int joint);

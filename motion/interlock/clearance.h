// The interlock's check of joints that move at the same time. It puts their steps in the terms of a
// Pose, and asks the same rules of the mechanism that the planner asks.
#pragma once

#include "motion/interlock/joint_move.h"

// Some joints that move at once, while the others rest.
typedef struct {
    const Rig *rig;
    int32_t steps[JOINT_COUNT]; // before these moves
    const JointMove *moves[JOINT_COUNT]; // NULL for a joint that rests
    unsigned earlier; // as bits: the joints whose moves were sent before the others
} Concurrent;

// Fails if the moves would jam the cube, or make parts collide.
bool clearance_check(const Concurrent *concurrent, Error *error);
// Fails if a move from stop to stop is quicker than the rig's time for its load. Homing and
// calibration are left to the motors' limits. It needs the success of clearance_check.
bool clearance_check_times(const Concurrent *concurrent, Error *error);

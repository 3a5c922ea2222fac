// The interlock's checks of one segment: the joint's range, and what its motor can do.
#pragma once

#include "motion/interlock/joint_move.h"

// Fails if the move takes its joint out of its range, or strays further than its backlash needs.
bool limits_check_range(const Rig *rig, const JointMove *move, Error *error);
// Fails if the segment asks for more speed or acceleration than its motor has.
bool limits_check_motor(const Rig *rig, const Segment *segment, Error *error);

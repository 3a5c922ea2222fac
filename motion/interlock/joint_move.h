// What a list of batches does with one joint, as the interlock sees it.
//
// A joint that is within its tolerance of a stop counts as being there. A move's core runs from
// leaving the tolerance of its start to entering that of its target.
#pragma once

#include "common/rig/rig.h"
#include "motion/timeline/segment.h"

// Two times that are this close count as the same, since ramps are rounded to nanoseconds.
enum { ROUNDING_NS = 1000 };

typedef struct {
    Segment segment; // the first, which makes the move; any others take up backlash, or wiggle
    int32_t to_steps; // where the last segment ends
    int32_t reach_steps; // the furthest from there that any segment ends
    int64_t end_ns; // of the last segment
} JointMove;

// Returns whether the move goes exactly from one stop to another.
bool joint_move_is_whole(const Rig *rig, const JointMove *move);
// Returns whether the joint stays within its play of one stop, and ends on it. That is a wiggle, or
// homing's way back to the stop.
bool joint_move_is_in_play(const Rig *rig, const JointMove *move);
// Returns when the move's core starts, given this tolerance.
int64_t joint_move_core_start_ns(const Rig *rig, const JointMove *move, int tolerance_steps);
// Returns when the move's core ends, given this tolerance.
int64_t joint_move_core_end_ns(const Rig *rig, const JointMove *move, int tolerance_steps);
// Returns from when other joints may rely on the move: its core has ended, and it has settled.
int64_t joint_move_settled_ns(const Rig *rig, const JointMove *move, int tolerance_steps);
// Returns how long the joint needs to settle after a move.
int64_t joint_move_settle_ns(const Rig *rig, int joint);

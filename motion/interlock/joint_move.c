// The cores of moves.
#include "motion/interlock/joint_move.h"

#include "common/base/clock.h"
#include "motion/stops.h"

#include <stdlib.h>

bool joint_move_is_whole(const Rig *rig, const JointMove *move)
{
    const Segment *segment = &move->segment;
    if (stops_distance(rig, segment->joint, segment->from_steps))
        return false;
    if (stops_distance(rig, segment->joint, move->to_steps))
        return false;
    return move->to_steps != segment->from_steps;
}

bool joint_move_is_in_play(const Rig *rig, const JointMove *move)
{
    const Segment *segment = &move->segment;
    const int joint = segment->joint;
    const int32_t travel = abs(move->to_steps - segment->from_steps);
    if (stops_distance(rig, joint, move->to_steps))
        return false;
    if (!travel)
        return !joint_is_slide(joint) && move->reach_steps <= stops_wiggle_steps(rig, joint);
    if (!segment->is_homing)
        return false;
    if (move->reach_steps > wiring_take_up_steps(&rig->wiring.motors[joint]))
        return false;
    return travel <= stops_play_steps(rig, joint);
}

int64_t joint_move_core_start_ns(const Rig *rig, const JointMove *move, int tolerance_steps)
{
    if (!joint_move_is_whole(rig, move))
        return move->segment.start_ns;
    return segment_time_at_ns(&move->segment, tolerance_steps);
}

// A wrist that goes further past its target than the tolerance does not stay within that.
static bool arrives_early(const Rig *rig, const JointMove *move, int tolerance_steps)
{
    return joint_move_is_whole(rig, move) && move->reach_steps <= tolerance_steps;
}

int64_t joint_move_core_end_ns(const Rig *rig, const JointMove *move, int tolerance_steps)
{
    if (!arrives_early(rig, move, tolerance_steps))
        return move->end_ns;
    const int32_t travel = abs(move->to_steps - move->segment.from_steps);
    return segment_time_at_ns(&move->segment, travel - tolerance_steps);
}

int64_t joint_move_settled_ns(const Rig *rig, const JointMove *move, int tolerance_steps)
{
    const int64_t settle_ns = joint_move_settle_ns(rig, move->segment.joint);
    if (arrives_early(rig, move, tolerance_steps))
        return joint_move_core_end_ns(rig, move, tolerance_steps) + settle_ns;
    // A wrist's time to settle includes the take-up, but only at full speed.
    const int64_t settled_ns = segment_end_ns(&move->segment) + settle_ns;
    return settled_ns > move->end_ns ? settled_ns : move->end_ns;
}

int64_t joint_move_settle_ns(const Rig *rig, int joint)
{
    const Kinematics *kinematics = &rig->kinematics;
    return NS_PER_MS *
           (joint_is_slide(joint) ? kinematics->slide_settle_ms : kinematics->turn_settle_ms);
}

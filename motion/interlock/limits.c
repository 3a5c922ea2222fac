// The limits of joints and of their motors.
#include "motion/interlock/limits.h"

#include "common/base/clock.h"
#include "motion/stops.h"

#include <stdlib.h>

static bool check_slide(const Rig *rig, const JointMove *move, Error *error)
{
    const Segment *segment = &move->segment;
    const RigMotor *motor = &rig->wiring.motors[segment->joint];
    const char letter = arm_letter(joint_arm(segment->joint));
    if (move->end_ns != segment_end_ns(segment) || move->reach_steps)
        return FAIL(error, ERROR_FAILED, "arm %c would slide twice in one motion", letter);
    const int64_t from_outer_end = move->to_steps - motor->depth[0];
    const int64_t from_inner_end = move->to_steps - motor->depth[motor->layers];
    const bool is_past_an_end = from_outer_end * from_inner_end > 0;
    if (is_past_an_end && !segment->is_homing)
        return FAIL(error, ERROR_FAILED, "arm %c would pass the end of its slide", letter);
    return true;
}

static bool is_within_range(const Rig *rig, const JointMove *move)
{
    const int joint = move->segment.joint;
    const RigArm *arm = &rig->kinematics.arms[joint_arm(joint)];
    // Calibration looks for the ends, and for the backlash, a little beyond them.
    const int32_t spare = move->segment.is_homing ? stops_steps(rig, joint, 1) / 4 : 0;
    if (!arm->is_limited)
        return true;
    if (move->to_steps < stops_steps(rig, joint, arm->least_quarters) - spare)
        return false;
    return move->to_steps <= stops_steps(rig, joint, arm->most_quarters) + spare;
}

static bool check_wrist(const Rig *rig, const JointMove *move, Error *error)
{
    const int joint = move->segment.joint;
    const char letter = arm_letter(joint_arm(joint));
    if (!is_within_range(rig, move))
        return FAIL(error, ERROR_FAILED, "arm %c would turn past the end of its range", letter);
    if (joint_move_is_in_play(rig, move))
        return true;
    if (move->reach_steps > wiring_take_up_steps(&rig->wiring.motors[joint]))
        return FAIL(error, ERROR_FAILED, "arm %c would turn further than its fingers' play allows",
                    letter);
    return true;
}

bool limits_check_range(const Rig *rig, const JointMove *move, Error *error)
{
    if (joint_is_slide(move->segment.joint))
        return check_slide(rig, move, error);
    return check_wrist(rig, move, error);
}

bool limits_check_motor(const Rig *rig, const Segment *segment, Error *error)
{
    const RigMotor *motor = &rig->wiring.motors[segment->joint];
    const double steps = abs(segment->target_steps - segment->from_steps);
    const double top_speed =
        steps * NS_PER_SECOND / (double)(segment->duration_ns - segment->ramp_ns + ROUNDING_NS);
    const double acceleration =
        top_speed * NS_PER_SECOND / (double)(segment->ramp_ns + ROUNDING_NS);
    // A rig without motors has times in place of a top speed.
    if (rig->kinematics.has_motors && top_speed > motor->speed)
        return FAIL(error, ERROR_FAILED, "%s would be faster than its motor's speed allows",
                    joint_name(segment->joint).text);
    if (motor->acceleration && acceleration > motor->acceleration)
        return FAIL(error, ERROR_FAILED, "%s would be faster than its motor's acceleration allows",
                    joint_name(segment->joint).text);
    return true;
}

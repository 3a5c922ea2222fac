// Asks the mechanism's rules which wrists are coupled, and finds a motion that suits both motors.
#include "motion/interlock/coupling.h"

#include "common/base/clock.h"
#include "common/base/maths/ramp.h"
#include "motion/mechanisms/mechanism.h"
#include "motion/stops.h"

#include <math.h>
#include <stdlib.h>

bool coupling_holds(const Rig *rig, const int32_t steps[JOINT_COUNT], Arm arm)
{
    if (!rig->kinematics.arms[arm].turns || !rig->kinematics.arms[arm_opposite(arm)].turns)
        return false;
    Kinematics unlimited = rig->kinematics;
    unlimited.arms[arm].is_limited = unlimited.arms[arm_opposite(arm)].is_limited = false;
    Pose from = {0};
    EACH_JOINT (joint, &rig->kinematics)
        from.at[joint] = stops_nearest(rig, joint, steps[joint]);
    Pose to = from;
    to.at[joint_of_wrist(arm)]++;
    if (mechanism_may_move(&unlimited, &from, &to, &(Effect){0}, NULL))
        return false;
    to.at[joint_of_wrist(arm_opposite(arm))]--;
    return mechanism_may_move(&unlimited, &from, &to, &(Effect){0}, NULL);
}

int32_t coupling_steps_into_line(const Rig *rig, const int32_t steps[JOINT_COUNT], Arm arm)
{
    if (!coupling_holds(rig, steps, arm))
        return 0;
    const int own = joint_of_wrist(arm);
    const int other = joint_of_wrist(arm_opposite(arm));
    const double quarter = stops_steps(rig, own, 1);
    const double other_steps = steps[other] * quarter / stops_steps(rig, other, 1);
    return (int32_t)-remainder(steps[own] + other_steps, quarter);
}

bool coupling_ramps_differ(const Rig *rig, const Segment *one, const Segment *other)
{
    if (!rig->wiring.motors[one->joint].acceleration)
        return false;
    if (!rig->wiring.motors[other->joint].acceleration)
        return false;
    return one->ramp_ns != other->ramp_ns;
}

// Returns the motor's top speed, with the segment's whole way as the unit of length.
static double top_speed_of(const Rig *rig, const Segment *segment)
{
    return (double)rig->wiring.motors[segment->joint].speed /
           abs(segment->target_steps - segment->from_steps);
}

static void match_pair(const Rig *rig, Segment *one, Segment *other)
{
    const double seconds = (double)one->duration_ns / NS_PER_SECOND;
    const double ramp = fmax((double)one->ramp_ns, (double)other->ramp_ns) / NS_PER_SECOND;
    const double acceleration = 1 / (ramp * (seconds - ramp));
    const double speed = fmin(top_speed_of(rig, one), top_speed_of(rig, other));
    const double needed = fmax(seconds, ramp_least_seconds(1, speed, acceleration));
    one->duration_ns = other->duration_ns = llround(needed * NS_PER_SECOND);
    segment_set_ramp(one, acceleration * abs(one->target_steps - one->from_steps));
    other->ramp_ns = one->ramp_ns;
}

static Segment *segment_of(Batch *batch, int joint)
{
    EACH_SEGMENT (segment, batch)
        if (segment->joint == joint)
            return segment;
    return NULL;
}

void coupling_match_ramps(const Rig *rig, const int32_t steps[JOINT_COUNT], Batch *batch)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
        Segment *one = segment_of(batch, joint_of_wrist(arm));
        Segment *other = segment_of(batch, joint_of_wrist(arm_opposite(arm)));
        if (!one || !other)
            continue;
        if (one->duration_ns != other->duration_ns) // the interlock refuses that
            continue;
        if (!coupling_ramps_differ(rig, one, other))
            continue;
        if (coupling_holds(rig, steps, arm))
            match_pair(rig, one, other);
    }
}

// Follows when each arm surely holds the cube. Each time that one lets go, the others must hold it.
//
// A batch may be put off, and a stop drops the segments that have not begun. So an arm that lets go
// can rely only on grips that are in its own batch or before it, and that start no later.
#include "motion/interlock/holding.h"

#include "common/base/clock.h"
#include "motion/mechanisms/mechanism.h"

#include <stdlib.h>

// When one arm surely holds the cube.
typedef struct {
    int64_t start_ns; // of the slide that takes hold
    int64_t from_ns; // with the hand-over margin
    int64_t until_ns;
} GripSpan;

static const GripSpan ALWAYS = {.start_ns = INT64_MIN, .from_ns = INT64_MIN, .until_ns = INT64_MAX};
static const GripSpan NEVER = {.start_ns = INT64_MAX, .from_ns = INT64_MAX, .until_ns = INT64_MIN};

// Returns how many steps a slide is further in than it must be to hold the cube.
static int32_t steps_past_hold(const Rig *rig, int joint, int32_t steps)
{
    const int *depth = rig->wiring.motors[joint].depth;
    const int32_t past = steps - depth[kinematics_hold_depth(&rig->kinematics, joint_arm(joint))];
    return (depth[1] > depth[0] ? past : -past) + rig_tolerance_steps(rig, joint);
}

static bool holds_at(const Rig *rig, int joint, int32_t steps)
{
    return joint_is_slide(joint) && steps_past_hold(rig, joint, steps) >= 0;
}

static bool takes_hold(const Rig *rig, const Segment *segment)
{
    return !holds_at(rig, segment->joint, segment->from_steps) &&
           holds_at(rig, segment->joint, segment->target_steps);
}

static bool lets_go(const Rig *rig, const Segment *segment)
{
    return holds_at(rig, segment->joint, segment->from_steps) &&
           !holds_at(rig, segment->joint, segment->target_steps);
}

// Returns when a slide takes hold, or lets go.
static int64_t crossing_ns(const Rig *rig, const Segment *segment)
{
    return segment_time_at_ns(segment,
                              abs(steps_past_hold(rig, segment->joint, segment->from_steps)));
}

static GripSpan grip_by(const Rig *rig, const Segment *segment)
{
    const int64_t margin_ns = rig->kinematics.handover_margin_ms * NS_PER_MS;
    return (GripSpan){.start_ns = segment->start_ns,
                      .from_ns = crossing_ns(rig, segment) + margin_ns,
                      .until_ns = INT64_MAX};
}

// A slide of an earlier list needs no more margin once it has settled.
static GripSpan grip_after(const Rig *rig, int joint, const JointMove *move)
{
    if (!holds_at(rig, joint, move->to_steps))
        return NEVER;
    if (!takes_hold(rig, &move->segment))
        return ALWAYS;
    GripSpan grip = grip_by(rig, &move->segment);
    const int64_t settled_ns = joint_move_settled_ns(rig, move, rig_tolerance_steps(rig, joint));
    grip.from_ns = settled_ns < grip.from_ns ? settled_ns : grip.from_ns;
    return grip;
}

// Returns whether the cube is held just after that time, by slides that began by `started_ns`.
static bool is_held(const Kinematics *kinematics, const GripSpan grips[ARM_COUNT], int64_t time_ns,
                    int64_t started_ns)
{
    Pose pose = {0};
    EACH_ARM (arm, kinematics) {
        const GripSpan *grip = &grips[arm];
        if (grip->start_ns > started_ns)
            continue;
        if (grip->from_ns > time_ns + ROUNDING_NS)
            continue;
        if (grip->until_ns > time_ns)
            pose.at[joint_of_slide(arm)] = kinematics_hold_depth(kinematics, arm);
    }
    return mechanism_holds(kinematics, &pose);
}

static bool check_batch(const Rig *rig, const Batch *batch, GripSpan grips[ARM_COUNT], Error *error)
{
    static const int64_t IN_THE_END_NS = INT64_MAX / 2;
    const Kinematics *kinematics = &rig->kinematics;
    const bool was_held = is_held(kinematics, grips, IN_THE_END_NS, IN_THE_END_NS);
    EACH_SEGMENT (segment, batch)
        if (takes_hold(rig, segment))
            grips[joint_arm(segment->joint)] = grip_by(rig, segment);
        else if (lets_go(rig, segment))
            grips[joint_arm(segment->joint)].until_ns = crossing_ns(rig, segment);
    if (batch->hand_holds || !was_held)
        return true;
    EACH_SEGMENT (segment, batch) {
        if (!lets_go(rig, segment))
            continue;
        if (!is_held(kinematics, grips, crossing_ns(rig, segment), segment->start_ns))
            return FAIL(error, ERROR_FAILED, "no %s would hold the cube throughout",
                        kinematics->holds_alone ? "arm" : "pair of arms");
    }
    // A later batch must not rely on these arms, since it may be put off.
    EACH_SEGMENT (segment, batch)
        if (lets_go(rig, segment))
            grips[joint_arm(segment->joint)] = NEVER;
    return true;
}

bool holding_check(const Rig *rig, const JointMove earlier[JOINT_COUNT], const BatchList *list,
                   Error *error)
{
    GripSpan grips[ARM_COUNT];
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const int joint = joint_of_slide(arm);
        const bool has_slide = kinematics_has_joint(&rig->kinematics, joint);
        grips[arm] = has_slide ? grip_after(rig, joint, &earlier[joint]) : NEVER;
    }
    EACH_BATCH (batch, list)
        if (!check_batch(rig, batch, grips, error))
            return false;
    return true;
}

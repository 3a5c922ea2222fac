// The interlock's checks. A plan's group must be well formed and allowed by the mechanism. A group
// in motor steps is first rounded to whole positions, always towards the more dangerous one.
#include "motion/interlock.h"

#include "common/rig/shared_servo.h"
#include "motion/mechanisms/mechanism.h"

#include <string.h>

static bool is_well_formed(const Pose *pose, const Group *group, Error *error)
{
    if (group->count < 1 || group->count > JOINT_COUNT)
        return FAIL(error, ERROR_FAILED, "a group has %d actions", group->count);
    unsigned moving = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        if (action->joint < 0 || action->joint >= JOINT_COUNT)
            return FAIL(error, ERROR_FAILED, "there is no joint %d", action->joint);
        if (moving >> action->joint & 1)
            return FAIL(error, ERROR_FAILED, "joint %d has two actions at once", action->joint);
        if (action->from != pose->at[action->joint])
            return FAIL(error, ERROR_FAILED, "joint %d is at %d, but the plan expects it at %d",
                        action->joint, pose->at[action->joint], action->from);
        if (action->delay_ms < 0)
            return FAIL(error, ERROR_FAILED, "joint %d would start before its group",
                        action->joint);
        moving |= 1U << action->joint;
    }
    return true;
}

static bool refuse(Error *error)
{
    return FAIL_IN(error, "the interlock refused a motion");
}

bool interlock_allow(const Kinematics *kinematics, const Pose *pose, const Group *group,
                     Error *error)
{
    if (!is_well_formed(pose, group, error))
        return refuse(error);
    if (!mechanism_allow(kinematics, pose, group, error))
        return refuse(error);
    return true;
}

// The two whole depths that a slide lies between. They are equal if it is exactly at one.
typedef struct {
    int outer, inner;
} DepthRange;

static DepthRange depth_range(const Rig *rig, const int32_t *steps, Arm arm)
{
    const RigMotor *motor = &rig->wiring.motors[joint_of_slide(arm)];
    const int sign = motor->depth[1] > motor->depth[0] ? 1 : -1;
    DepthRange range = {0, 0};
    for (int depth = 0; depth < rig->kinematics.arms[arm].layers; depth++) {
        range.outer += (steps[joint_of_slide(arm)] - motor->depth[depth + 1]) * sign >= 0;
        range.inner += (steps[joint_of_slide(arm)] - motor->depth[depth]) * sign > 0;
    }
    return range;
}

static int quarter_steps(const Wiring *wiring, Arm arm)
{
    return wiring->motors[joint_of_wrist(arm)].steps_per_turn / 4;
}

// Returns whether the arm's wrist, if it has one, is at a whole number of quarter turns.
static bool is_square(const Rig *rig, const int32_t *steps, Arm arm)
{
    if (!rig->kinematics.arms[arm].turns)
        return true;
    return steps[joint_of_wrist(arm)] % quarter_steps(&rig->wiring, arm) == 0;
}

// Rounds motor steps to a pose. Each slide counts as at the next depth inwards. A wrist that is not
// square counts as sideways, where its fork is most in the way.
static Pose worst_case_pose(const Rig *rig, const int32_t *steps)
{
    Pose pose = {0};
    EACH_ARM (arm, &rig->kinematics) {
        pose.at[joint_of_slide(arm)] = depth_range(rig, steps, arm).inner;
        if (rig->kinematics.arms[arm].turns)
            pose.at[joint_of_wrist(arm)] =
                is_square(rig, steps, arm)
                    ? steps[joint_of_wrist(arm)] / quarter_steps(&rig->wiring, arm)
                    : 1;
    }
    return pose;
}

static bool is_within_range(const Rig *rig, const Segment *move)
{
    const Arm arm = joint_arm(move->joint);
    const RigArm *own = &rig->kinematics.arms[arm];
    const int quarter = quarter_steps(&rig->wiring, arm);
    const int spare = move->is_homing ? quarter / 4 : 0; // for backlash, and for calibrating
    if (!own->is_limited)
        return true;
    if (move->target_steps < own->least_quarters * quarter - spare)
        return false;
    return move->target_steps <= own->most_quarters * quarter + spare;
}

// Refuses a turn by the arm `turning` while a joint that stays still is in its way.
static bool check_still_joints(const Rig *rig, const int32_t *steps, Arm turning, bool turns_layers,
                               Error *error)
{
    EACH_ARM (arm, &rig->kinematics) {
        const DepthRange range = depth_range(rig, steps, arm);
        if (turns_layers && range.inner != range.outer)
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is between layers",
                        arm_letter(turning), arm_letter(arm));
        if (rig->kinematics.arms[arm].layers) // an arm with no slide always has its layer
            continue;
        if (!arms_are_neighbours(arm, turning))
            continue;
        if (!is_square(rig, steps, arm))
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is out of square",
                        arm_letter(turning), arm_letter(arm));
    }
    return true;
}

// Checks a group of wrist moves. A turn by any amount follows the rules of a quarter turn.
static bool may_turn(const Rig *rig, const int32_t *steps, const Batch *group, Error *error)
{
    Kinematics unlimited = rig->kinematics; // ranges are checked here, in steps
    const Pose from = worst_case_pose(rig, steps);
    Pose to = from;
    int64_t amounts[ARM_COUNT] = {0};
    bool turns_layers = false;
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        const Arm arm = joint_arm(move->joint);
        const int32_t by = move->target_steps - steps[move->joint];
        if (!is_within_range(rig, move))
            return FAIL(error, ERROR_FAILED, "arm %c would turn past the end of its range",
                        arm_letter(arm));
        unlimited.arms[arm].is_limited = false;
        amounts[arm] = by;
        to.at[move->joint] += (by > 0) - (by < 0);
        turns_layers |= mechanism_wrist_is_loaded(&rig->kinematics, &from, arm);
    }
    // Opposite wrists rotate the cube as one only by equal amounts. Otherwise one counts double.
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
        const bool both_turn = amounts[arm] && amounts[arm + 1];
        if (both_turn && amounts[arm] != -amounts[arm + 1])
            to.at[joint_of_wrist(arm)] += to.at[joint_of_wrist(arm)] - from.at[joint_of_wrist(arm)];
    }
    if (!mechanism_may_move(&unlimited, &from, &to, &(Effect){0}, error))
        return false;
    return check_still_joints(rig, steps, joint_arm(group->segments[0].joint), turns_layers, error);
}

static bool may_slide_joint(const Rig *rig, const int32_t *steps, const Segment *move, Error *error)
{
    const RigMotor *motor = &rig->wiring.motors[move->joint];
    const char letter = arm_letter(joint_arm(move->joint));
    const int64_t from_outer_end = move->target_steps - motor->depth[0];
    const int64_t from_inner_end = move->target_steps - motor->depth[motor->layers];
    const bool is_past_an_end = from_outer_end * from_inner_end > 0;
    if (is_past_an_end && !move->is_homing)
        return FAIL(error, ERROR_FAILED, "arm %c would pass the end of its slide", letter);
    EACH_ARM (other, &rig->kinematics)
        if (!is_square(rig, steps, other))
            return FAIL(error, ERROR_FAILED, "arm %c would slide while arm %c is out of square",
                        letter, arm_letter(other));
    return true;
}

// Checks a group of slide moves: no parts may collide, and a cube that is held must stay held.
static bool may_slide(const Rig *rig, const int32_t *steps, const Batch *group, Error *error)
{
    const Kinematics *kinematics = &rig->kinematics;
    int32_t after[JOINT_COUNT];
    memcpy(after, steps, sizeof after);
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        if (!may_slide_joint(rig, steps, move, error))
            return false;
        after[move->joint] = move->target_steps;
    }
    const Pose from = worst_case_pose(rig, steps);
    const Pose to = worst_case_pose(rig, after);
    // For holding, the worst case is the next depth outwards.
    Pose grip_now = {0};
    Pose least_grip = {0}; // at any time during the group
    EACH_ARM (arm, kinematics) {
        const int first = depth_range(rig, steps, arm).outer;
        const int last = depth_range(rig, after, arm).outer;
        grip_now.at[joint_of_slide(arm)] = first;
        least_grip.at[joint_of_slide(arm)] = first < last ? first : last;
    }
    // Forks that are already in each other's way may part.
    const bool only_withdraws = pose_has_same_depths(&least_grip, &to);
    const bool is_parting =
        only_withdraws && !mechanism_may_move(kinematics, &from, &from, &(Effect){0}, NULL);
    if (!is_parting && !mechanism_may_move(kinematics, &from, &to, &(Effect){0}, error))
        return false;
    if (group->hand_holds)
        return true;
    if (!mechanism_holds(kinematics, &grip_now))
        return true;
    if (!mechanism_holds(kinematics, &least_grip))
        return FAIL(error, ERROR_FAILED, "no %s would hold the cube throughout",
                    kinematics->holds_alone ? "arm" : "pair of arms");
    return true;
}

bool interlock_allow_shared_servo(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                  const Batch *group, Error *error)
{
    const RigMotor *motors = wiring->motors;
    int shared_moves = 0;
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        const int partner = shared_servo_partner(wiring, move->joint);
        if (partner == NO_JOINT)
            continue;
        const bool partner_moves = ++shared_moves > 1;
        const bool partner_rests = !partner_moves && steps[partner] == motors[partner].depth[0];
        if (!partner_rests)
            return FAIL(error, ERROR_FAILED,
                        "%s shares its servo with %s, which must be at depth 0",
                        joint_name(move->joint).text, joint_name(partner).text);
        if (shared_servo_is_past_rest(&motors[move->joint], move->target_steps))
            return FAIL(error, ERROR_FAILED, "past depth 0, the servo of %s would move %s",
                        joint_name(move->joint).text, joint_name(partner).text);
    }
    return true;
}

static bool allow_steps(const Rig *rig, const int32_t *steps, const Batch *group, Error *error)
{
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        if (!kinematics_has_joint(&rig->kinematics, move->joint))
            return FAIL(error, ERROR_FAILED, "this rig has no %s", joint_name(move->joint).text);
        if (joint_is_slide(move->joint) != joint_is_slide(group->segments[0].joint))
            return FAIL(error, ERROR_FAILED, "an arm would turn while one slides");
    }
    if (!interlock_allow_shared_servo(&rig->wiring, steps, group, error))
        return false;
    if (joint_is_slide(group->segments[0].joint))
        return may_slide(rig, steps, group, error);
    return may_turn(rig, steps, group, error);
}

bool interlock_allow_steps(const Rig *rig, const int32_t steps[JOINT_COUNT], const Batch *group,
                           Error *error)
{
    if (!allow_steps(rig, steps, group, error))
        return refuse(error);
    return true;
}

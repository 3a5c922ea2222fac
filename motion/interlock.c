// Checks that a group is well formed, then asks the mechanism.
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

bool interlock_allow(const Kinematics *kinematics, const Pose *pose, const Group *group,
                     Error *error)
{
    return (is_well_formed(pose, group, error) &&
            mechanism_allow(kinematics, pose, group, error)) ||
           FAIL_IN(error, "the interlock refused a motion");
}

// The whole depths that a slide is between; both are the same if it is at one.
typedef struct {
    int outer, inner;
} Between;

static Between depths_of(const Rig *rig, const int32_t *steps, Arm arm)
{
    const RigMotor *motor = &rig->wiring.motors[joint_of_slide(arm)];
    const int sign = motor->depth[1] > motor->depth[0] ? 1 : -1;
    Between between = {0, 0};
    for (int depth = 0; depth < rig->kinematics.arms[arm].layers; depth++) {
        between.outer += (steps[joint_of_slide(arm)] - motor->depth[depth + 1]) * sign >= 0;
        between.inner += (steps[joint_of_slide(arm)] - motor->depth[depth]) * sign > 0;
    }
    return between;
}

static int quarter_steps(const Wiring *wiring, Arm arm)
{
    return wiring->motors[joint_of_wrist(arm)].steps_per_turn / 4;
}

static bool is_square(const Rig *rig, const int32_t *steps, Arm arm)
{
    return !rig->kinematics.arms[arm].turns ||
           steps[joint_of_wrist(arm)] % quarter_steps(&rig->wiring, arm) == 0;
}

// Each slide counts as at the next depth inwards. A wrist that is not square counts as sideways,
// where its fork is most in the way.
static Pose pose_near(const Rig *rig, const int32_t *steps)
{
    Pose pose = {0};
    EACH_ARM (arm, &rig->kinematics) {
        pose.at[joint_of_slide(arm)] = depths_of(rig, steps, arm).inner;
        if (rig->kinematics.arms[arm].turns)
            pose.at[joint_of_wrist(arm)] =
                is_square(rig, steps, arm)
                    ? steps[joint_of_wrist(arm)] / quarter_steps(&rig->wiring, arm)
                    : 1;
    }
    return pose;
}

static bool is_within_range(const Rig *rig, const DriverMove *move)
{
    const Arm arm = joint_arm(move->joint);
    const RigArm *own = &rig->kinematics.arms[arm];
    const int quarter = quarter_steps(&rig->wiring, arm);
    const int spare = move->is_homing ? quarter / 4 : 0; // for the slack, and for calibrating
    return !own->is_limited || (move->target_steps >= own->least_quarters * quarter - spare &&
                                move->target_steps <= own->most_quarters * quarter + spare);
}

// A turn by any amount follows the rules of a turn by a quarter.
static bool may_turn(const Rig *rig, const int32_t *steps, const DriverGroup *group, Error *error)
{
    Rig unlimited = *rig;
    const Pose from = pose_near(rig, steps);
    Pose to = from;
    int64_t amounts[ARM_COUNT] = {0};
    bool carries = false;
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        const Arm arm = joint_arm(move->joint);
        const int32_t by = move->target_steps - steps[move->joint];
        if (!is_within_range(rig, move))
            return FAIL(error, ERROR_FAILED, "arm %c would turn past the end of its range",
                        arm_letter(arm));
        unlimited.kinematics.arms[arm].is_limited = false;
        amounts[arm] = by;
        to.at[move->joint] += (by > 0) - (by < 0);
        carries |= !rig->kinematics.arms[arm].layers || pose_depth(&from, arm);
    }
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) // only equal amounts are one rotation
        if (amounts[arm] && amounts[arm + 1] && amounts[arm] != -amounts[arm + 1])
            to.at[joint_of_wrist(arm)] += to.at[joint_of_wrist(arm)] - from.at[joint_of_wrist(arm)];
    const Arm first = joint_arm(group->moves[0].joint);
    if (!mechanism_may_move(&unlimited.kinematics, &from, &to, &(Effect){0}, error))
        return false;
    EACH_ARM (arm, &rig->kinematics) {
        const Between between = depths_of(rig, steps, arm);
        if (carries && between.inner != between.outer)
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is between layers",
                        arm_letter(first), arm_letter(arm));
        if (!rig->kinematics.arms[arm].layers && arms_are_neighbours(arm, first) &&
            !is_square(rig, steps, arm))
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is out of square",
                        arm_letter(first), arm_letter(arm));
    }
    return true;
}

static bool check_ends(const Rig *rig, const int32_t *steps, const DriverMove *move, Error *error)
{
    const RigMotor *motor = &rig->wiring.motors[move->joint];
    const char letter = arm_letter(joint_arm(move->joint));
    if (!move->is_homing && (int64_t)(move->target_steps - motor->depth[0]) *
                                    (move->target_steps - motor->depth[motor->layers]) >
                                0)
        return FAIL(error, ERROR_FAILED, "arm %c would pass the end of its slide", letter);
    EACH_ARM (other, &rig->kinematics)
        if (!is_square(rig, steps, other))
            return FAIL(error, ERROR_FAILED, "arm %c would slide while arm %c is out of square",
                        letter, arm_letter(other));
    return true;
}

static bool may_slide(const Rig *rig, const int32_t *steps, const DriverGroup *group, Error *error)
{
    int32_t after[JOINT_COUNT];
    memcpy(after, steps, sizeof after);
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        if (!check_ends(rig, steps, move, error))
            return false;
        after[move->joint] = move->target_steps;
    }
    const Pose from = pose_near(rig, steps);
    const Pose to = pose_near(rig, after);
    Pose now = {0}; // with each slide at the next depth outwards
    Pose throughout = {0};
    EACH_ARM (arm, &rig->kinematics) {
        const int first = now.at[joint_of_slide(arm)] = depths_of(rig, steps, arm).outer;
        const int last = depths_of(rig, after, arm).outer;
        throughout.at[joint_of_slide(arm)] = first < last ? first : last;
    }
    // Forks that are already in each other's way may part.
    const bool enters = !pose_has_same_depths(&throughout, &to) ||
                        mechanism_may_move(&rig->kinematics, &from, &from, &(Effect){0}, NULL);
    return (!enters || mechanism_may_move(&rig->kinematics, &from, &to, &(Effect){0}, error)) &&
           (group->hand_holds || !mechanism_holds(&rig->kinematics, &now) ||
            mechanism_holds(&rig->kinematics, &throughout) ||
            FAIL(error, ERROR_FAILED, "no %s would hold the cube throughout",
                 rig->kinematics.holds_alone ? "arm" : "pair of arms"));
}

bool interlock_allow_shared_servo(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                  const DriverGroup *group, Error *error)
{
    const RigMotor *motors = wiring->motors;
    int shared_moves = 0;
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        const int partner = shared_servo_partner(wiring, move->joint);
        if (partner == NO_JOINT)
            continue;
        if (++shared_moves > 1 || steps[partner] != motors[partner].depth[0])
            return FAIL(error, ERROR_FAILED,
                        "%s shares its servo with %s, which must be at depth 0",
                        joint_name(move->joint).text, joint_name(partner).text);
        if (shared_servo_is_past_rest(&motors[move->joint], move->target_steps))
            return FAIL(error, ERROR_FAILED, "past depth 0, the servo of %s would move %s",
                        joint_name(move->joint).text, joint_name(partner).text);
    }
    return true;
}

static bool allow_steps(const Rig *rig, const int32_t *steps, const DriverGroup *group,
                        Error *error)
{
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        if (!kinematics_has_joint(&rig->kinematics, move->joint))
            return FAIL(error, ERROR_FAILED, "this rig has no %s", joint_name(move->joint).text);
        if (joint_is_slide(move->joint) != joint_is_slide(group->moves[0].joint))
            return FAIL(error, ERROR_FAILED, "an arm would turn while one slides");
    }
    return interlock_allow_shared_servo(&rig->wiring, steps, group, error) &&
           (joint_is_slide(group->moves[0].joint) ? may_slide : may_turn)(rig, steps, group, error);
}

bool interlock_allow_steps(const Rig *rig, const int32_t steps[JOINT_COUNT],
                           const DriverGroup *group, Error *error)
{
    return allow_steps(rig, steps, group, error) ||
           FAIL_IN(error, "the interlock refused a motion");
}

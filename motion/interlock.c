// Checks that a group is well formed, then asks the mechanism.
#include "motion/interlock.h"

#include "motion/mechanisms/grippers.h"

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

bool interlock_allow(const Rig *rig, const Pose *pose, const Group *group, Error *error)
{
    return (is_well_formed(pose, group, error) && grippers_allow(rig, pose, group, error)) ||
           FAIL_IN(error, "the interlock refused a motion");
}

// Whether an arm is at a depth or farther in.
static bool reaches(const Rig *rig, const int32_t *steps, Arm arm, int depth, int beyond)
{
    const int *stops = rig->wiring.motors[joint_of_slide(arm)].depth;
    return (steps[joint_of_slide(arm)] - stops[depth]) * (stops[1] > stops[0] ? 1 : -1) >= beyond;
}

static bool is_clear(const Rig *rig, const int32_t *steps, Arm arm)
{
    return !reaches(rig, steps, arm, 0, 1);
}

static bool pair_holds(const Rig *rig, const int32_t *steps, Arm arm)
{
    return reaches(rig, steps, arm, 1, 0) && reaches(rig, steps, arm_opposite(arm), 1, 0);
}

static char letter_of(Arm arm)
{
    return FACE_LETTERS[arm_face(arm)];
}

// -1 between two depths.
static int depth_of(const Rig *rig, const int32_t *steps, Arm arm)
{
    int depth = rig->size - 1;
    while (depth >= 0 &&
           steps[joint_of_slide(arm)] != rig->wiring.motors[joint_of_slide(arm)].depth[depth])
        depth--;
    return depth;
}

static bool may_turn(const Rig *rig, const int32_t *steps, const int32_t *after, Arm arm,
                     Error *error)
{
    const Arm opposite = arm_opposite(arm);
    const char letter = letter_of(arm);
    if (is_clear(rig, steps, arm))
        return true;
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (other / 2 != arm / 2 && !is_clear(rig, steps, other))
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is not clear", letter,
                        letter_of(other));
        if (other / 2 == arm / 2 && !is_clear(rig, steps, other) && depth_of(rig, steps, other) < 0)
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is between layers",
                        letter, letter_of(other));
    }
    const int gripped = depth_of(rig, steps, arm) + depth_of(rig, steps, opposite);
    if (gripped < rig->size)
        return FAIL(error, ERROR_FAILED, "arm %c would turn while a layer is loose", letter);
    const int own = joint_of_wrist(arm);
    const int other = joint_of_wrist(opposite);
    return gripped == rig->size || after[own] - steps[own] == steps[other] - after[other] ||
           FAIL(error, ERROR_FAILED, "arm %c would turn a layer that arm %c holds too", letter,
                letter_of(opposite));
}

static bool may_slide(const Rig *rig, const int32_t *steps, const int32_t *after,
                      const DriverMove *move, Error *error)
{
    const Arm arm = joint_arm(move->joint);
    if (!move->is_homing &&
        (!reaches(rig, after, arm, 0, 0) || reaches(rig, after, arm, rig->size - 1, 1)))
        return FAIL(error, ERROR_FAILED, "arm %c would pass the end of its slide", letter_of(arm));
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (steps[joint_of_wrist(other)] %
            (rig->wiring.motors[joint_of_wrist(other)].steps_per_turn / 4))
            return FAIL(error, ERROR_FAILED, "arm %c would slide while arm %c is out of square",
                        letter_of(arm), letter_of(other));
    return true;
}

static bool allow_steps(const Rig *rig, const int32_t *steps, const DriverGroup *group,
                        Error *error)
{
    int32_t after[JOINT_COUNT];
    memcpy(after, steps, sizeof after);
    for (int i = 0; i < group->count; i++)
        after[group->moves[i].joint] = group->moves[i].target_steps;
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        if (joint_is_slide(move->joint) != joint_is_slide(group->moves[0].joint))
            return FAIL(error, ERROR_FAILED, "an arm would turn while one slides");
        if (joint_is_slide(move->joint)
                ? !may_slide(rig, steps, after, move, error)
                : !may_turn(rig, steps, after, joint_arm(move->joint), error))
            return false;
    }
    const bool held = pair_holds(rig, steps, ARM_R) || pair_holds(rig, steps, ARM_F);
    return !held || group->hand_holds ||
           (pair_holds(rig, steps, ARM_R) && pair_holds(rig, after, ARM_R)) ||
           (pair_holds(rig, steps, ARM_F) && pair_holds(rig, after, ARM_F)) ||
           FAIL(error, ERROR_FAILED, "no pair of arms would hold the cube throughout");
}

bool interlock_allow_steps(const Rig *rig, const int32_t steps[JOINT_COUNT],
                           const DriverGroup *group, Error *error)
{
    return allow_steps(rig, steps, group, error) ||
           FAIL_IN(error, "the interlock refused a motion");
}

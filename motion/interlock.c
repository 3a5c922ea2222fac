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

static bool may_turn(const Rig *rig, const int32_t *steps, Arm arm)
{
    const Arm across = arm < ARM_F ? ARM_F : ARM_R;
    const Arm opposite = arm_opposite(arm);
    const RigMotor *motors = rig->wiring.motors;
    bool is_grip = false;
    for (int depth = 1; depth < rig->size; depth++)
        is_grip |= steps[joint_of_slide(arm)] == motors[joint_of_slide(arm)].depth[depth] &&
                   steps[joint_of_slide(opposite)] ==
                       motors[joint_of_slide(opposite)].depth[rig->size - depth];
    return is_clear(rig, steps, arm) ||
           (is_grip && is_clear(rig, steps, across) && is_clear(rig, steps, arm_opposite(across)));
}

bool interlock_allow_homing(const Rig *rig, const int32_t steps[JOINT_COUNT],
                            const DriverGroup *group, Error *error)
{
    int32_t after[JOINT_COUNT];
    memcpy(after, steps, sizeof after);
    bool square = true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        square &= steps[joint_of_wrist(arm)] %
                      (rig->wiring.motors[joint_of_wrist(arm)].steps_per_turn / 4) ==
                  0;
    const char *fault = NULL;
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        after[move->joint] = move->target_steps;
        if (joint_is_slide(move->joint) != joint_is_slide(group->moves[0].joint))
            fault = "an arm would turn while one slides";
        else if (joint_is_slide(move->joint) ? !square
                                             : !may_turn(rig, steps, joint_arm(move->joint)))
            fault = "the arms are in each other's way";
    }
    const bool held = pair_holds(rig, steps, ARM_R) || pair_holds(rig, steps, ARM_F);
    if (held && !(pair_holds(rig, steps, ARM_R) && pair_holds(rig, after, ARM_R)) &&
        !(pair_holds(rig, steps, ARM_F) && pair_holds(rig, after, ARM_F)))
        fault = "no pair of arms would hold the cube throughout";
    return !fault ||
           FAIL(error, ERROR_FAILED,
                "the interlock refused a motion: %s. Take the cube out, and home with --empty",
                fault);
}

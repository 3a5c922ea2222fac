// Checks that a group is well formed, then asks the mechanism.
#include "motion/interlock.h"

#include "motion/mechanisms/grippers.h"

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

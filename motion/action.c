// Poses, groups and plans: comparing them, applying them, and adding up their times.
#include "motion/action.h"

#include "common/base/memory.h"

bool pose_has_same_depths(const Pose *pose, const Pose *other)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (pose_depth(pose, arm) != pose_depth(other, arm))
            return false;
    return true;
}

const Action *group_action_of(const Group *group, int joint)
{
    for (int i = 0; i < group->count; i++)
        if (group->actions[i].joint == joint)
            return &group->actions[i];
    return NULL;
}

int group_motion_ms(const Group *group)
{
    int end_ms = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        if (action->delay_ms + action->duration_ms > end_ms)
            end_ms = action->delay_ms + action->duration_ms;
    return end_ms;
}

int group_ms(const Group *group)
{
    return group->count ? group_motion_ms(group) + group->settle_ms : 0;
}

int group_start_after_ms(const Group *before, const Group *group)
{
    return group_ms(before) - group->overlap_ms;
}

void group_apply(const Group *group, Pose *pose)
{
    for (int i = 0; i < group->count; i++)
        pose->at[group->actions[i].joint] = group->actions[i].to;
}

bool plan_add(Plan *plan, const Group *group, Error *error)
{
    if (group->count == 0)
        return true;
    Group *groups =
        memory_grow(plan->groups, &plan->capacity, plan->count + 1, sizeof *groups, error);
    if (!groups)
        return false;
    plan->groups = groups;
    groups[plan->count++] = *group;
    return true;
}

int plan_ms(const Plan *plan)
{
    int ms = 0;
    for (size_t i = 1; i < plan->count; i++)
        ms += group_start_after_ms(&plan->groups[i - 1], &plan->groups[i]);
    return plan->count ? ms + group_motion_ms(&plan->groups[plan->count - 1]) : 0;
}

void plan_release(Plan *plan)
{
    free(plan->groups);
    *plan = (Plan){0};
}

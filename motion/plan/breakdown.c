// Sorts a plan's groups by what they do, and plans again on faster rigs.
#include "motion/plan/breakdown.h"

const char *breakdown_activity_name(Activity activity)
{
    static const char *const names[] = {"turning", "rotating", "sliding", "unwinding", "waiting"};
    return names[activity];
}

const char *breakdown_upgrade_name(Upgrade upgrade)
{
    static const char *const names[] = {"wrists", "slides", "waits"};
    return names[upgrade];
}

Activity activity_of(const Kinematics *kinematics, const Pose *pose, const Group *group)
{
    Pose after = *pose;
    Effect effect;
    group_apply(group, &after);
    mechanism_may_move(kinematics, pose, &after, &effect, NULL);
    if (effect_twists(&effect, kinematics->size))
        return ACTIVITY_TURNING;
    return effect.quarters[0]                   ? ACTIVITY_ROTATING
           : pose_has_same_depths(pose, &after) ? ACTIVITY_UNWINDING
                                                : ACTIVITY_SLIDING;
}

static void halve(int *ms)
{
    *ms = (*ms + 1) / 2;
}

static Kinematics upgraded(Kinematics kinematics, Upgrade upgrade)
{
    for (int i = 0; upgrade == UPGRADE_WRISTS && i <= SIZE_LARGEST; i++) {
        halve(&kinematics.turn_ms[i][1]);
        halve(&kinematics.turn_ms[i][2]);
    }
    for (int i = 0; upgrade == UPGRADE_SLIDES && i < DEPTH_COUNT * DEPTH_COUNT; i++)
        halve(&kinematics.slide_ms[i / DEPTH_COUNT][i % DEPTH_COUNT]);
    for (Arm arm = ARM_R; upgrade == UPGRADE_SLIDES && arm < ARM_COUNT; arm++)
        halve(&kinematics.arms[arm].layer_ms);
    if (upgrade == UPGRADE_WAITS)
        kinematics.slide_settle_ms = kinematics.turn_settle_ms = kinematics.handover_margin_ms =
            kinematics.wiggle_ms = kinematics.square_ms = 0;
    return kinematics;
}

bool breakdown_make(const Planner *planner, const Turn *turns, int count, Breakdown *breakdown,
                    Error *error)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    const RigState start = {mechanism_start_pose(kinematics), 0};
    Plan plan = {0};
    bool ok = planner_plan(planner, &(RigState){start.pose, 0}, turns, count, &plan, error);
    *breakdown = (Breakdown){.total_ms = plan_ms(&plan), .groups = (int)plan.count};
    Pose pose = start.pose;
    for (size_t i = 0; ok && i < plan.count; group_apply(&plan.groups[i++], &pose)) {
        breakdown->ms[activity_of(kinematics, &pose, &plan.groups[i])] +=
            group_motion_ms(&plan.groups[i]);
        breakdown->ms[ACTIVITY_WAITING] += i + 1 < plan.count ? plan.groups[i].settle_ms : 0;
    }
    plan_release(&plan);
    for (Upgrade upgrade = 0; ok && upgrade < UPGRADE_COUNT; upgrade++) {
        const Kinematics faster = upgraded(*kinematics, upgrade);
        Planner *other = planner_new(&faster, error);
        const int ms = other ? planner_ms(other, &start, turns, count, error) : -1;
        breakdown->saved_ms[upgrade] = breakdown->total_ms - ms;
        ok = ms >= 0;
        planner_free(other);
    }
    return ok;
}

// Sorts a plan's groups by what they do, and plans again on faster rigs.
#include "motion/plan/breakdown.h"

#include "motion/mechanisms/commands.h"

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

// Returns what a group, which starts at this pose, is mainly for.
static Activity activity_of(const Kinematics *kinematics, const Pose *pose, const Group *group)
{
    Pose after = *pose;
    Effect effect;
    group_apply(group, &after);
    if (group->actions[0].command)
        effect = commands_effect(kinematics, group->actions[0].command);
    else
        mechanism_may_move(kinematics, pose, &after, &effect, NULL);
    if (effect_twists(&effect, kinematics->size))
        return ACTIVITY_TURNING;
    if (effect.quarters[0])
        return ACTIVITY_ROTATING;
    return pose_has_same_depths(pose, &after) ? ACTIVITY_UNWINDING : ACTIVITY_SLIDING;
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
    for (int i = 1; upgrade == UPGRADE_WRISTS && i <= kinematics.sketch.move_count; i++)
        halve(&kinematics.sketch.at[i].ms);
    for (int i = 0; upgrade == UPGRADE_SLIDES && i < DEPTH_COUNT * DEPTH_COUNT; i++)
        halve(&kinematics.slide_ms[i / DEPTH_COUNT][i % DEPTH_COUNT]);
    for (Arm arm = ARM_R; upgrade == UPGRADE_SLIDES && arm < ARM_COUNT; arm++)
        halve(&kinematics.arms[arm].layer_ms);
    // Twice the speed takes four times the acceleration.
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (upgrade == (joint_is_slide(joint) ? UPGRADE_SLIDES : UPGRADE_WRISTS))
            kinematics.profiles[joint].acceleration *= 4;
    if (upgrade == UPGRADE_WAITS)
        kinematics.slide_settle_ms = kinematics.turn_settle_ms = kinematics.handover_margin_ms =
            kinematics.wiggle_ms = kinematics.square_ms = 0;
    return kinematics;
}

// Two groups that overlap share that time equally.
static void add_up_activities(const Kinematics *kinematics, const Plan *plan, Breakdown *breakdown)
{
    Pose pose = mechanism_start_pose(kinematics);
    for (size_t i = 0; i < plan->count; i++) {
        const Group *group = &plan->groups[i];
        int *ms = &breakdown->ms[activity_of(kinematics, &pose, group)];
        *ms += group_motion_ms(group) - group->overlap_ms / 2;
        if (i + 1 < plan->count) {
            *ms -= (group[1].overlap_ms + 1) / 2;
            breakdown->ms[ACTIVITY_WAITING] += group->settle_ms;
        }
        group_apply(group, &pose);
    }
}

// Returns what planner_ms gives for the turns on the upgraded rig, or -1 on failure.
static int upgraded_ms(const Kinematics *kinematics, Upgrade upgrade, const Turn *turns, int count,
                       Error *error)
{
    const Kinematics faster = upgraded(*kinematics, upgrade);
    Planner *planner = planner_new(&faster, error);
    if (!planner)
        return -1;
    const RigState start = {mechanism_start_pose(kinematics), 0};
    const int ms = planner_ms(planner, &start, turns, count, error);
    planner_free(planner);
    return ms;
}

bool breakdown_make(const Planner *planner, const Turn *turns, int count, Breakdown *breakdown,
                    Error *error)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    RigState state = {mechanism_start_pose(kinematics), 0};
    Plan plan = {0};
    const bool is_planned = planner_plan(planner, &state, turns, count, &plan, error);
    *breakdown = (Breakdown){.total_ms = plan_ms(&plan), .groups = (int)plan.count};
    add_up_activities(kinematics, &plan, breakdown);
    plan_release(&plan);
    if (!is_planned)
        return false;
    for (Upgrade upgrade = 0; upgrade < UPGRADE_COUNT; upgrade++) {
        const int ms = upgraded_ms(kinematics, upgrade, turns, count, error);
        if (ms < 0)
            return false;
        breakdown->saved_ms[upgrade] = breakdown->total_ms - ms;
    }
    return true;
}

// The rules that all mechanisms share: ranges of joints, clashing forks, least times and squaring.
// What depends on the kind of mechanism is asked of that kind's Rules.
#include "motion/mechanisms/mechanism.h"

#include "common/rig/cameras/visibility.h"
#include "motion/mechanisms/kinds.h"
#include "motion/mechanisms/timing/dir_pins.h"
#include "motion/mechanisms/timing/half_turns.h"
#include "motion/mechanisms/timing/handover.h"

#include <stdlib.h>

Pose mechanism_start_pose(const Kinematics *kinematics)
{
    Pose pose = {0};
    EACH_ARM (arm, kinematics)
        pose.at[joint_of_slide(arm)] = kinematics->arms[arm].start_depth;
    return pose;
}

// Returns whether the arm's fork is, at some time on the way, where it could hit a neighbour's.
static bool is_in_the_way(const Transition *transition, Arm arm)
{
    const unsigned clashes = transition->kinematics->arms[arm].clashes;
    if (!clashes)
        return false;
    if (!transition_depth(transition, arm))
        return false;
    if (transition_quarters(transition, arm))
        return true;
    return clashes >> (transition->from->at[joint_of_wrist(arm)] & 3) & 1;
}

static bool check_forks(const Transition *transition)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        if (!is_in_the_way(transition, arm))
            continue;
        for (Arm other = ARM_R; other < arm; other++)
            if (arms_are_neighbours(arm, other) && is_in_the_way(transition, other))
                return REFUSE(transition->error, "the forks of arms %c and %c would clash",
                              arm_letter(other), arm_letter(arm));
    }
    return true;
}

static bool check_pose(const Kinematics *kinematics, const Pose *pose, Error *error)
{
    const Rules *rules = kinds_rules(kinematics);
    if (!rules->allows_pose)
        return true;
    return rules->allows_pose(kinematics, pose, error);
}

bool mechanism_holds(const Kinematics *kinematics, const Pose *pose)
{
    return kinds_pose_holds(kinematics, pose);
}

bool mechanism_wrist_is_loaded(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    const bool has_slide = kinematics->arms[arm].layers;
    return !has_slide || pose_depth(pose, arm);
}

bool mechanism_may_rest(const Kinematics *kinematics, const Pose *pose, Error *error)
{
    if (!mechanism_holds(kinematics, pose))
        return REFUSE(error, "no %s holds the cube",
                      kinematics->holds_alone ? "arm" : "pair of arms");
    const Transition still = {.kinematics = kinematics, .from = pose, .to = pose, .error = error};
    if (!check_forks(&still))
        return false;
    return check_pose(kinematics, pose, error);
}

bool mechanism_is_useful(const Kinematics *kinematics, const Pose *pose)
{
    const Rules *rules = kinds_rules(kinematics);
    if (!rules->is_useful)
        return true;
    return rules->is_useful(kinematics, pose);
}

int mechanism_detour(const Kinematics *kinematics, Face face, int quarters,
                     int turns[DETOUR_GROUPS_MAX][ARM_COUNT])
{
    const Rules *rules = kinds_rules(kinematics);
    if (!rules->detour)
        return 0;
    return rules->detour(kinematics, face, quarters, turns);
}

static bool may_slide(const Transition *transition, Arm arm)
{
    const Rules *rules = kinds_rules(transition->kinematics);
    const int depth = pose_depth(transition->to, arm);
    if (depth < 0 || depth > transition->kinematics->arms[arm].layers)
        return REFUSE(transition->error, "arm %c has no depth %d", arm_letter(arm), depth);
    if (!rules->slide)
        return true;
    return rules->slide(transition, arm);
}

static bool is_within_range(const RigArm *arm, int quarters)
{
    if (!arm->is_limited)
        return true;
    return quarters >= arm->least_quarters && quarters <= arm->most_quarters;
}

static bool may_turn(const Transition *transition, Arm arm)
{
    const Kinematics *kinematics = transition->kinematics;
    if (!is_within_range(&kinematics->arms[arm], transition->to->at[joint_of_wrist(arm)]))
        return transition_refuse(transition, arm, "past the end of its range");
    if (pose_depth(transition->from, arm) != pose_depth(transition->to, arm))
        return transition_refuse_for(transition, arm, arm, "slides");
    return kinds_rules(kinematics)->turn(transition, arm);
}

static bool may_move_joint(const Transition *transition, int joint)
{
    if (!kinematics_has_joint(transition->kinematics, joint))
        return REFUSE(transition->error, "this rig has no %s", joint_name(joint).text);
    if (joint_is_slide(joint))
        return may_slide(transition, joint_arm(joint));
    return may_turn(transition, joint_arm(joint));
}

bool mechanism_may_move(const Kinematics *kinematics, const Pose *from, const Pose *to,
                        Effect *effect, Error *error)
{
    const Transition transition = {
        .kinematics = kinematics, .from = from, .to = to, .effect = effect, .error = error};
    *effect = (Effect){0};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (from->at[joint] == to->at[joint])
            continue;
        if (!may_move_joint(&transition, joint))
            return false;
    }
    if (!check_forks(&transition))
        return false;
    return check_pose(kinematics, to, error);
}

// Returns whether every arm that squares the cube is in.
static bool is_squared(const Kinematics *kinematics, const Pose *pose)
{
    EACH_ARM (arm, kinematics)
        if (kinematics_arm_squares(kinematics, arm) && pose_depth(pose, arm) <= 0)
            return false;
    return true;
}

// Returns whether the cube must be squared before any more layers turn.
static bool needs_squaring(const Kinematics *kinematics, const Pose *pose)
{
    return kinematics->square_every && pose->unsquared >= kinematics->square_every;
}

// Returns the load on a turning wrist, in layers. An empty wrist is timed as for one layer.
static int layers_turned(const Kinematics *kinematics, const Pose *from, const Effect *effect,
                         Arm arm)
{
    const Part *part = &kinematics->arms[arm].part;
    if (!mechanism_wrist_is_loaded(kinematics, from, arm))
        return 1;
    if (part->is_fixed_to_centre)
        return 1;
    if (!effect_twists(effect, kinematics->size))
        return kinematics->size;
    if (part->carries_cube)
        return kinematics->size - pose_depth(from, arm_opposite(arm));
    return pose_depth(from, arm);
}

int mechanism_least_ms(const Kinematics *kinematics, const Pose *from, const Effect *effect,
                       const Action *action)
{
    const Arm arm = joint_arm(action->joint);
    if (joint_is_slide(action->joint))
        return kinematics_slide_ms(kinematics, arm, action->from, action->to);
    const int layers = layers_turned(kinematics, from, effect, arm);
    const int quarters = abs(action->to - action->from);
    return quarters / 2 * kinematics->turn_ms[layers][2] +
           quarters % 2 * kinematics->turn_ms[layers][1];
}

unsigned mechanism_wiggling_arms(const Kinematics *kinematics, const Group *group)
{
    if (!kinematics->wiggle_degrees)
        return 0;
    unsigned arms = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const Arm arm = joint_arm(action->joint);
        const bool enters = joint_is_slide(action->joint) && action->from == 0;
        if (enters && kinematics->arms[arm].turns)
            arms |= 1U << arm;
    }
    return arms;
}

static int least_settle_ms(const Kinematics *kinematics, const Group *group)
{
    int ms = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const int own = joint_is_slide(action->joint) ? kinematics->slide_settle_ms
                                                      : kinematics->turn_settle_ms;
        ms = own > ms ? own : ms;
    }
    return ms + (mechanism_wiggling_arms(kinematics, group) ? kinematics->wiggle_ms : 0);
}

// Returns whether a wrist of the group goes further past its target than its tolerance.
static bool overshoots(const Kinematics *kinematics, const Group *group)
{
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const int beyond = kinematics->profiles[action->joint].take_up_steps;
        if (beyond && beyond > kinematics_tolerance_steps(kinematics, action->joint))
            return true;
    }
    return false;
}

// Puts each short turn in the middle of the longest, so that its direction holds no other group up.
static void centre_turns(Group *group)
{
    const int motion_ms = group_motion_ms(group);
    for (Action *action = group->actions; action < group->actions + group->count; action++)
        action->delay_ms = (motion_ms - action->duration_ms) / 2;
}

bool mechanism_time(const Kinematics *kinematics, const Pose *from, const Pose *to, Group *group,
                    Effect *effect)
{
    group->count = 0;
    if (!mechanism_may_move(kinematics, from, to, effect, NULL))
        return false;
    if (needs_squaring(kinematics, from) && effect_twists(effect, kinematics->size))
        return false;
    bool slides = false;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (from->at[joint] == to->at[joint])
            continue;
        Action *action = &group->actions[group->count++];
        *action = (Action){.joint = joint, .from = from->at[joint], .to = to->at[joint]};
        action->duration_ms = mechanism_least_ms(kinematics, from, effect, action);
        slides |= joint_is_slide(joint);
    }
    const bool squares = from->unsquared && slides && is_squared(kinematics, to);
    group->settle_ms = least_settle_ms(kinematics, group) + (squares ? kinematics->square_ms : 0);
    group->overlap_ms = 0;
    group->ends_at_rest =
        squares || overshoots(kinematics, group) || mechanism_wiggling_arms(kinematics, group);
    if (half_turns_matter(kinematics))
        centre_turns(group);
    if (slides && !handover_schedule(kinematics, from, group))
        return false;
    return dir_pins_schedule(kinematics, from, group);
}

void mechanism_apply(const Kinematics *kinematics, const Group *group, Pose *pose)
{
    const Pose before = *pose;
    Effect effect;
    group_apply(group, pose);
    if (!kinematics->square_every)
        return;
    if (!mechanism_may_move(kinematics, &before, pose, &effect, NULL))
        return;
    const bool slides = !pose_has_same_depths(&before, pose);
    pose->unsquared += effect_twists(&effect, kinematics->size);
    if (slides && is_squared(kinematics, pose))
        pose->unsquared = 0;
}

bool mechanism_hides(const Kinematics *kinematics, const RigCamera *camera, const Pose *pose,
                     int sticker)
{
    if (pose->listed_pose && kinematics->sketch.poses[pose->listed_pose - 1].hides[sticker])
        return true;
    int depth[ARM_COUNT];
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        depth[arm] = pose_depth(pose, arm);
    return camera_cannot_see(kinematics, camera, depth, sticker);
}

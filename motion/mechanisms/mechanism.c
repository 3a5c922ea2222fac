// Ranges, forks, times and squaring; each kind's own rules do the rest.
#include "common/rig/cameras/visibility.h"
#include "motion/mechanisms/rules.h"

#include <stdlib.h>

bool effect_twists(const Effect *effect, int size)
{
    bool twists = false;
    for (int layer = 1; layer < size; layer++)
        twists |= effect->quarters[layer] != effect->quarters[0];
    return twists;
}

Pose mechanism_start_pose(const Kinematics *kinematics)
{
    Pose pose = {0};
    EACH_ARM (arm, kinematics)
        pose.at[joint_of_slide(arm)] = kinematics->arms[arm].start_depth;
    return pose;
}

static bool is_in_the_way(const Motion *motion, Arm arm)
{
    const unsigned clashes = motion->kinematics->arms[arm].clashes;
    return clashes && motion_depth(motion, arm) &&
           (motion_quarters(motion, arm) ||
            clashes >> (motion->from->at[joint_of_wrist(arm)] & 3) & 1);
}

static bool check_forks(const Motion *motion)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        for (Arm other = ARM_R; other < arm && is_in_the_way(motion, arm); other++)
            if (arms_are_neighbours(arm, other) && is_in_the_way(motion, other))
                return REFUSE(motion->error, "the forks of arms %c and %c would clash",
                              arm_letter(other), arm_letter(arm));
    return true;
}

static bool check_pose(const Kinematics *kinematics, const Pose *pose, Error *error)
{
    const Rules *rules = rules_of(kinematics);
    return !rules->allows_pose || rules->allows_pose(kinematics, pose, error);
}

bool mechanism_holds(const Kinematics *kinematics, const Pose *pose)
{
    unsigned in = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        in |= (unsigned)(pose_depth(pose, arm) >= kinematics_hold_depth(kinematics, arm)) << arm;
    return rules_of(kinematics)->holds(kinematics, in);
}

bool mechanism_may_rest(const Kinematics *kinematics, const Pose *pose, Error *error)
{
    if (!mechanism_holds(kinematics, pose))
        return REFUSE(error, "no %s holds the cube",
                      kinematics->holds_alone ? "arm" : "pair of arms");
    if (!check_forks(&(Motion){kinematics, pose, pose, NULL, error}))
        return false;
    return check_pose(kinematics, pose, error);
}

bool mechanism_is_useful(const Kinematics *kinematics, const Pose *pose)
{
    return !rules_of(kinematics)->is_useful || rules_of(kinematics)->is_useful(kinematics, pose);
}

static bool may_move_joint(const Motion *motion, int joint)
{
    const Rules *rules = rules_of(motion->kinematics);
    const Arm arm = joint_arm(joint);
    const RigArm *own = &motion->kinematics->arms[arm];
    const int to = motion->to->at[joint];
    if (!kinematics_has_joint(motion->kinematics, joint))
        return REFUSE(motion->error, "this rig has no %s", joint_name(joint).text);
    if (joint_is_slide(joint))
        return to < 0 || to > own->layers
                   ? REFUSE(motion->error, "arm %c has no depth %d", arm_letter(arm), to)
                   : !rules->slide || rules->slide(motion, arm);
    if (own->is_limited && (to < own->least_quarters || to > own->most_quarters))
        return motion_refuse(motion, arm, "past the end of its range");
    if (pose_depth(motion->from, arm) != pose_depth(motion->to, arm))
        return motion_refuse_for(motion, arm, arm, "slides");
    return rules->turn(motion, arm);
}

bool mechanism_may_move(const Kinematics *kinematics, const Pose *from, const Pose *to,
                        Effect *effect, Error *error)
{
    const Motion motion = {kinematics, from, to, effect, error};
    *effect = (Effect){0};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (from->at[joint] != to->at[joint] && !may_move_joint(&motion, joint))
            return false;
    if (!check_forks(&motion))
        return false;
    return check_pose(kinematics, to, error);
}

static bool is_squared(const Kinematics *kinematics, const Pose *pose)
{
    bool squared = true;
    EACH_ARM (arm, kinematics)
        squared &= !kinematics_arm_squares(kinematics, arm) || pose_depth(pose, arm) > 0;
    return squared;
}

// Whether the wrist has any layer to take round.
static bool is_loaded(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    return !kinematics->arms[arm].layers || pose_depth(pose, arm);
}

static int least_ms(const Kinematics *kinematics, const Pose *from, const Effect *effect,
                    const Action *action)
{
    const Arm arm = joint_arm(action->joint);
    if (joint_is_slide(action->joint))
        return kinematics_slide_ms(kinematics, arm, action->from, action->to);
    const int layers =
        !is_loaded(kinematics, from, arm) || kinematics->arms[arm].part == PART_SPINDLE ? 1
        : !effect_twists(effect, kinematics->size) ? kinematics->size
        : kinematics->arms[arm].part == PART_TRAY  ? kinematics->size - pose_depth(from, ARM_U)
                                                   : pose_depth(from, arm);
    const int quarters = abs(action->to - action->from);
    return quarters / 2 * kinematics->turn_ms[layers][2] +
           quarters % 2 * kinematics->turn_ms[layers][1];
}

unsigned mechanism_wiggling_arms(const Kinematics *kinematics, const Group *group)
{
    unsigned arms = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        if (kinematics->wiggle_degrees && joint_is_slide(action->joint) && action->from == 0 &&
            kinematics->arms[joint_arm(action->joint)].turns)
            arms |= 1U << joint_arm(action->joint);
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

static bool fits_devices(const Kinematics *kinematics, const Group *group)
{
    int moves[DEVICES_MAX] = {0};
    for (int i = 0; i < group->count && kinematics->has_motors; i++)
        if (++moves[kinematics->device_of[group->actions[i].joint]] > DEVICE_MOVES)
            return false;
    return true;
}

bool mechanism_time(const Kinematics *kinematics, const Pose *from, const Pose *to, Group *group,
                    Effect *effect)
{
    group->count = 0;
    if (!mechanism_may_move(kinematics, from, to, effect, NULL) ||
        (kinematics->square_every && from->unsquared >= kinematics->square_every &&
         effect_twists(effect, kinematics->size)))
        return false;
    bool slides = false;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (from->at[joint] == to->at[joint])
            continue;
        Action *action = &group->actions[group->count++];
        *action = (Action){joint, from->at[joint], to->at[joint], 0, 0};
        action->duration_ms = least_ms(kinematics, from, effect, action);
        slides |= joint_is_slide(joint);
    }
    const bool squares = from->unsquared && slides && is_squared(kinematics, to);
    group->settle_ms = least_settle_ms(kinematics, group) + (squares ? kinematics->square_ms : 0);
    return fits_devices(kinematics, group) &&
           (!slides || handover_schedule(kinematics, from, group));
}

// Two arms that take the whole cube round must do so as one.
static bool is_in_step(const Kinematics *kinematics, const Pose *pose, const Group *group,
                       const Effect *effect, const Action *turn)
{
    const Arm opposite = arm_opposite(joint_arm(turn->joint));
    const Action *other = group_action_of(group, joint_of_wrist(opposite));
    return joint_is_slide(turn->joint) || !other || effect_twists(effect, kinematics->size) ||
           !pose_depth(pose, opposite) || !pose_depth(pose, joint_arm(turn->joint)) ||
           (other->delay_ms == turn->delay_ms && other->duration_ms == turn->duration_ms);
}

bool mechanism_allow(const Kinematics *kinematics, const Pose *pose, const Group *group,
                     Error *error)
{
    Pose to = *pose;
    Effect effect;
    group_apply(group, &to);
    if (!mechanism_may_move(kinematics, pose, &to, &effect, error))
        return false;
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const char letter = arm_letter(joint_arm(action->joint));
        if (action->from == action->to)
            return FAIL(error, ERROR_FAILED, "arm %c has an action that goes nowhere", letter);
        if (action->duration_ms < least_ms(kinematics, pose, &effect, action))
            return FAIL(error, ERROR_FAILED, "arm %c would %s faster than the rig allows", letter,
                        joint_is_slide(action->joint) ? "slide" : "turn");
        if (!is_in_step(kinematics, pose, group, &effect, action))
            return FAIL(error, ERROR_FAILED, "arm %c would turn out of step with its opposite",
                        letter);
    }
    return (group->settle_ms >= least_settle_ms(kinematics, group) ||
            FAIL(error, ERROR_FAILED, "the arms would have no time to settle")) &&
           handover_allow(kinematics, pose, group, error);
}

void mechanism_apply(const Kinematics *kinematics, const Group *group, Pose *pose)
{
    const Pose before = *pose;
    Effect effect;
    group_apply(group, pose);
    if (!kinematics->square_every || !mechanism_may_move(kinematics, &before, pose, &effect, NULL))
        return;
    const bool slides = !pose_has_same_depths(&before, pose);
    pose->unsquared += effect_twists(&effect, kinematics->size);
    pose->unsquared = slides && is_squared(kinematics, pose) ? 0 : pose->unsquared;
}

bool mechanism_hides(const Kinematics *kinematics, const RigCamera *camera, const Pose *pose,
                     int sticker)
{
    int depth[ARM_COUNT];
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        depth[arm] = pose_depth(pose, arm);
    return camera_cannot_see(kinematics, camera, depth, sticker);
}

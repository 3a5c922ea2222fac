// Ranges, forks, times and squaring; each kind's own rules do the rest.
#include "common/rig/sight.h"
#include "motion/mechanisms/rules.h"

#include <stdlib.h>

bool effect_twists(const Effect *effect, int size)
{
    bool twists = false;
    for (int layer = 1; layer < size; layer++)
        twists |= effect->quarters[layer] != effect->quarters[0];
    return twists;
}

Pose mechanism_start_pose(const Rig *rig)
{
    Pose pose = {0};
    EACH_ARM (arm, rig)
        pose.at[joint_of_slide(arm)] = rig->arms[arm].start_depth;
    return pose;
}

static bool is_in_the_way(const Motion *motion, Arm arm)
{
    const unsigned clashes = motion->rig->arms[arm].clashes;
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

static bool check_pose(const Rig *rig, const Pose *pose, Error *error)
{
    const Rules *rules = rules_of(rig);
    return !rules->allows_pose || rules->allows_pose(rig, pose, error);
}

bool mechanism_holds(const Rig *rig, const Pose *pose)
{
    unsigned in = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        in |= (unsigned)(pose_depth(pose, arm) >= rig_hold_depth(rig, arm)) << arm;
    return rules_of(rig)->holds(rig, in);
}

bool mechanism_may_rest(const Rig *rig, const Pose *pose, Error *error)
{
    if (!mechanism_holds(rig, pose))
        return REFUSE(error, "no %s holds the cube", rig->holds_alone ? "arm" : "pair of arms");
    if (!check_forks(&(Motion){rig, pose, pose, NULL, error}))
        return false;
    return check_pose(rig, pose, error);
}

bool mechanism_is_useful(const Rig *rig, const Pose *pose)
{
    return !rules_of(rig)->is_useful || rules_of(rig)->is_useful(rig, pose);
}

static bool may_move_joint(const Motion *motion, int joint)
{
    const Rules *rules = rules_of(motion->rig);
    const Arm arm = joint_arm(joint);
    const RigArm *own = &motion->rig->arms[arm];
    const int to = motion->to->at[joint];
    if (!rig_has_joint(motion->rig, joint))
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

bool mechanism_may_move(const Rig *rig, const Pose *from, const Pose *to, Effect *effect,
                        Error *error)
{
    const Motion motion = {rig, from, to, effect, error};
    *effect = (Effect){0};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (from->at[joint] != to->at[joint] && !may_move_joint(&motion, joint))
            return false;
    if (!check_forks(&motion))
        return false;
    return check_pose(rig, to, error);
}

static bool is_squared(const Rig *rig, const Pose *pose)
{
    bool squared = true;
    EACH_ARM (arm, rig)
        squared &= !rig_arm_squares(rig, arm) || pose_depth(pose, arm) > 0;
    return squared;
}

// Whether the wrist has any layer to take round.
static bool is_loaded(const Rig *rig, const Pose *pose, Arm arm)
{
    return !rig->arms[arm].layers || pose_depth(pose, arm);
}

static int least_ms(const Rig *rig, const Pose *from, const Effect *effect, const Action *action)
{
    const Arm arm = joint_arm(action->joint);
    if (joint_is_slide(action->joint))
        return rig_slide_ms(rig, arm, action->from, action->to);
    const int layers = !is_loaded(rig, from, arm) || rig->arms[arm].part == PART_SPINDLE ? 1
                       : !effect_twists(effect, rig->size)                               ? rig->size
                       : rig->arms[arm].part == PART_TRAY ? rig->size - pose_depth(from, ARM_U)
                                                          : pose_depth(from, arm);
    const int quarters = abs(action->to - action->from);
    return quarters / 2 * rig->turn_ms[layers][2] + quarters % 2 * rig->turn_ms[layers][1];
}

unsigned mechanism_wigglers(const Rig *rig, const Group *group)
{
    unsigned arms = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        if (rig->wiggle_degrees && joint_is_slide(action->joint) && action->from == 0 &&
            rig->arms[joint_arm(action->joint)].turns)
            arms |= 1U << joint_arm(action->joint);
    return arms;
}

static int least_settle_ms(const Rig *rig, const Group *group)
{
    int ms = 0;
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const int own = joint_is_slide(action->joint) ? rig->slide_settle_ms : rig->turn_settle_ms;
        ms = own > ms ? own : ms;
    }
    return ms + (mechanism_wigglers(rig, group) ? rig->wiggle_ms : 0);
}

static bool fits_devices(const Rig *rig, const Group *group)
{
    int moves[DEVICES_MAX] = {0};
    for (int i = 0; i < group->count && rig->wiring.device_count; i++)
        if (++moves[rig->wiring.motors[group->actions[i].joint].device] > DEVICE_MOVES)
            return false;
    return true;
}

bool mechanism_time(const Rig *rig, const Pose *from, const Pose *to, Group *group, Effect *effect)
{
    group->count = 0;
    if (!mechanism_may_move(rig, from, to, effect, NULL) ||
        (rig->square_every && from->unsquared >= rig->square_every &&
         effect_twists(effect, rig->size)))
        return false;
    bool slides = false;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (from->at[joint] == to->at[joint])
            continue;
        Action *action = &group->actions[group->count++];
        *action = (Action){joint, from->at[joint], to->at[joint], 0, 0};
        action->duration_ms = least_ms(rig, from, effect, action);
        slides |= joint_is_slide(joint);
    }
    const bool squares = from->unsquared && slides && is_squared(rig, to);
    group->settle_ms = least_settle_ms(rig, group) + (squares ? rig->square_ms : 0);
    return fits_devices(rig, group) && (!slides || handover_schedule(rig, from, group));
}

// Two arms that take the whole cube round must do so as one.
static bool is_in_step(const Rig *rig, const Pose *pose, const Group *group, const Effect *effect,
                       const Action *turn)
{
    const Arm opposite = arm_opposite(joint_arm(turn->joint));
    const Action *other = group_action_of(group, joint_of_wrist(opposite));
    return joint_is_slide(turn->joint) || !other || effect_twists(effect, rig->size) ||
           !pose_depth(pose, opposite) || !pose_depth(pose, joint_arm(turn->joint)) ||
           (other->delay_ms == turn->delay_ms && other->duration_ms == turn->duration_ms);
}

bool mechanism_allow(const Rig *rig, const Pose *pose, const Group *group, Error *error)
{
    Pose to = *pose;
    Effect effect;
    group_apply(group, &to);
    if (!mechanism_may_move(rig, pose, &to, &effect, error))
        return false;
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const char letter = arm_letter(joint_arm(action->joint));
        if (action->from == action->to)
            return FAIL(error, ERROR_FAILED, "arm %c has an action that goes nowhere", letter);
        if (action->duration_ms < least_ms(rig, pose, &effect, action))
            return FAIL(error, ERROR_FAILED, "arm %c would %s faster than the rig allows", letter,
                        joint_is_slide(action->joint) ? "slide" : "turn");
        if (!is_in_step(rig, pose, group, &effect, action))
            return FAIL(error, ERROR_FAILED, "arm %c would turn out of step with its opposite",
                        letter);
    }
    return (group->settle_ms >= least_settle_ms(rig, group) ||
            FAIL(error, ERROR_FAILED, "the arms would have no time to settle")) &&
           handover_allow(rig, pose, group, error);
}

void mechanism_apply(const Rig *rig, const Group *group, Pose *pose)
{
    const Pose before = *pose;
    Effect effect;
    group_apply(group, pose);
    if (!rig->square_every || !mechanism_may_move(rig, &before, pose, &effect, NULL))
        return;
    const bool slides = !pose_has_same_depths(&before, pose);
    pose->unsquared += effect_twists(&effect, rig->size);
    pose->unsquared = slides && is_squared(rig, pose) ? 0 : pose->unsquared;
}

bool mechanism_hides(const Rig *rig, const RigCamera *camera, const Pose *pose, int sticker)
{
    int depth[ARM_COUNT];
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        depth[arm] = pose_depth(pose, arm);
    return camera_misses(rig, camera, depth, sticker);
}

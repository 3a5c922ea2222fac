// Sorts a group's actions into waves, which run one after another. Slides that go in come first,
// and slides that go out come last, so the cube stays held.
#include "motion/mechanisms/timing/dir_pins.h"

#include "common/rig/devices/shared_direction.h"

typedef enum { RANK_IN, RANK_WRIST, RANK_OUT, RANK_COUNT } ActionRank;

bool dir_pins_is_shared(const Kinematics *kinematics, int joint)
{
    return kinematics->profiles[joint].dir_line != 0;
}

static int level_of(const Kinematics *kinematics, const Action *action)
{
    return shared_direction_of(kinematics, action->joint, action->to - action->from);
}

static bool moves_clash(const Kinematics *kinematics, const Action *one, const Action *other)
{
    return shared_direction_clashes(level_of(kinematics, one), level_of(kinematics, other));
}

bool dir_pins_clash(const Kinematics *kinematics, const Action *one, const Action *other)
{
    const bool comes_back = kinematics->profiles[one->joint].take_up_steps != 0;
    const int level = level_of(kinematics, one);
    if (comes_back && shared_direction_clashes(-level, level_of(kinematics, other)))
        return true;
    return moves_clash(kinematics, one, other);
}

static bool has_clash(const Kinematics *kinematics, const Group *group)
{
    for (const Action *one = group->actions; one < group->actions + group->count; one++)
        for (const Action *other = group->actions; other < one; other++)
            if (moves_clash(kinematics, one, other))
                return true;
    return false;
}

// Such a wrist may have to keep time with the one opposite. One on a centre never has to.
static bool grips_cube(const Kinematics *kinematics, const Pose *from, const Action *action)
{
    const RigArm *arm = &kinematics->arms[joint_arm(action->joint)];
    if (joint_is_slide(action->joint) || arm->part.is_fixed_to_centre)
        return false;
    return !arm->layers || pose_depth(from, joint_arm(action->joint)) > 0;
}

static ActionRank rank_of(const Action *action)
{
    if (!joint_is_slide(action->joint))
        return RANK_WRIST;
    return action->to > action->from ? RANK_IN : RANK_OUT;
}

// `wave` has a bit for each of the group's actions that is in it.
static bool may_join(const Kinematics *kinematics, const Group *group, unsigned wave,
                     const Action *action)
{
    for (int i = 0; i < group->count; i++) {
        const Action *member = &group->actions[i];
        if (!(wave >> i & 1))
            continue;
        if (moves_clash(kinematics, member, action))
            return false;
        if (joint_is_slide(action->joint) && !kinematics->slides_overlap &&
            arms_are_neighbours(joint_arm(member->joint), joint_arm(action->joint)))
            return false;
    }
    return true;
}

// Starts at `*start_ms` as many actions of this rank as may move at once, of those that are `left`.
// Moves `*start_ms` on to the next wave. Returns the actions that it has started, as bits.
static unsigned start_wave(const Kinematics *kinematics, Group *group, ActionRank rank,
                           unsigned left, int *start_ms)
{
    const int margin_ms = rank == RANK_WRIST ? 0 : kinematics->handover_margin_ms;
    const int gap_ms = margin_ms > DIRECTION_GAP_MS ? margin_ms : DIRECTION_GAP_MS;
    const int own_ms = *start_ms;
    unsigned wave = 0;
    for (int i = 0; i < group->count; i++) {
        Action *action = &group->actions[i];
        if (!(left >> i & 1) || rank_of(action) != rank)
            continue;
        if (!may_join(kinematics, group, wave, action))
            continue;
        wave |= 1U << i;
        action->delay_ms = own_ms;
        if (own_ms + action->duration_ms + gap_ms > *start_ms)
            *start_ms = own_ms + action->duration_ms + gap_ms;
    }
    return wave;
}

bool dir_pins_schedule(const Kinematics *kinematics, const Pose *from, Group *group)
{
    if (!has_clash(kinematics, group))
        return true;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        if (grips_cube(kinematics, from, action))
            return false;
    unsigned left = (1U << group->count) - 1;
    int start_ms = 0;
    for (ActionRank rank = RANK_IN; rank < RANK_COUNT; rank++)
        for (unsigned wave = 1; wave; left &= ~wave)
            wave = start_wave(kinematics, group, rank, left, &start_ms);
    return true;
}

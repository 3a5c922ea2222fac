// Chooses the directions of half turns by dynamic programming along the chain of groups.
#include "motion/mechanisms/timing/half_turns.h"

#include "common/base/memory.h"
#include "motion/mechanisms/timing/dir_pins.h"
#include "motion/mechanisms/timing/overlap.h"

#include <stdlib.h>

// A variant of a group has a bit for each of its first two actions, which is set if that action is
// reversed. Where corners are cut, a group has only the two faces of one axis.
enum { VARIANT_BITS = 2, VARIANTS = 1 << VARIANT_BITS };

// The best way to come to one variant of one group.
typedef struct {
    int gained_ms; // by all the overlaps so far; -1 if the group has no such variant
    int overlap_ms;
    int previous; // the variant of the group before
} Choice;

bool half_turns_matter(const Kinematics *kinematics)
{
    return kinematics->reverse_tolerance_hundredths < kinematics->turn_tolerance_hundredths;
}

static bool may_reverse(const Kinematics *kinematics, const Action *action)
{
    if (joint_is_slide(action->joint))
        return false;
    if (kinematics->arms[joint_arm(action->joint)].is_limited)
        return false;
    return abs(action->to - action->from) == 2;
}

// Turns the group into one of its variants. Returns false if it has no such variant.
static bool make_variant(const Kinematics *kinematics, Group *group, int variant)
{
    for (int i = 0; i < VARIANT_BITS; i++) {
        if (!(variant >> i & 1))
            continue;
        if (i >= group->count || !may_reverse(kinematics, &group->actions[i]))
            return false;
        if (group->count > 1 && dir_pins_is_shared(kinematics, group->actions[i].joint))
            return false; // the group was timed for these directions
        group->actions[i].to = 2 * group->actions[i].from - group->actions[i].to;
    }
    return true;
}

// Returns the best way to come to `group` from the variants of the group before.
static Choice best_choice(const Kinematics *kinematics, const Group *before,
                          const Choice earlier[VARIANTS], Group group)
{
    Choice best = {.gained_ms = -1};
    for (int variant = 0; variant < VARIANTS; variant++) {
        if (earlier[variant].gained_ms < 0)
            continue;
        Group turned = *before;
        make_variant(kinematics, &turned, variant);
        turned.overlap_ms = earlier[variant].overlap_ms;
        overlap_join(kinematics, &turned, &group);
        if (earlier[variant].gained_ms + group.overlap_ms > best.gained_ms)
            best =
                (Choice){earlier[variant].gained_ms + group.overlap_ms, group.overlap_ms, variant};
    }
    return best;
}

// Fills in the choices of the plan's group number `index`. Those of the group before come just
// ahead of them, unless this is the first that may change.
static void fill_choices(const Kinematics *kinematics, const Plan *plan, size_t index,
                         bool is_first, Choice (*choices)[VARIANTS])
{
    const Group *before = index ? &plan->groups[index - 1] : NULL;
    for (int variant = 0; variant < VARIANTS; variant++) {
        Group group = plan->groups[index];
        if (!make_variant(kinematics, &group, variant)) {
            (*choices)[variant] = (Choice){.gained_ms = -1};
        } else if (is_first) {
            overlap_join(kinematics, before, &group);
            (*choices)[variant] = (Choice){group.overlap_ms, group.overlap_ms, 0};
        } else {
            (*choices)[variant] = best_choice(kinematics, before, choices[-1], group);
        }
    }
}

// Makes each action start where its joint's last one now ends.
static void close_gaps(Group *groups, size_t count)
{
    const Action *last[JOINT_COUNT] = {0};
    for (Group *group = groups; group < groups + count; group++)
        for (Action *action = group->actions; action < group->actions + group->count; action++) {
            const int gap = last[action->joint] ? last[action->joint]->to - action->from : 0;
            action->from += gap;
            action->to += gap;
            last[action->joint] = action;
        }
}

bool half_turns_choose(const Kinematics *kinematics, Plan *plan, size_t first, Error *error)
{
    const size_t count = plan->count - first;
    if (!count)
        return true;
    Choice(*choices)[VARIANTS] = memory_new(count, sizeof *choices, error);
    if (!choices)
        return false;
    for (size_t i = 0; i < count; i++)
        fill_choices(kinematics, plan, first + i, i == 0, &choices[i]);
    int chosen = 0;
    for (int variant = 1; variant < VARIANTS; variant++)
        if (choices[count - 1][variant].gained_ms > choices[count - 1][chosen].gained_ms)
            chosen = variant;
    for (size_t i = count; i-- > 0; chosen = choices[i][chosen].previous) {
        make_variant(kinematics, &plan->groups[first + i], chosen);
        plan->groups[first + i].overlap_ms = choices[i][chosen].overlap_ms;
    }
    close_gaps(plan->groups + first, count);
    free((void *)choices);
    return true;
}

// The cores of actions, and the joining of each group to the one before it.
#include "motion/mechanisms/timing/overlap.h"

#include "common/base/maths/ramp.h"
#include "motion/mechanisms/timing/dir_pins.h"

#include <math.h>
#include <stdlib.h>

// Keeps a time that is a whole number from being rounded down to the one below.
static const double ROUNDING_MS = 1e-9;

// Returns how many steps the action's joint travels, with the most slack that it takes up.
static int action_steps(const Kinematics *kinematics, const Action *action)
{
    const JointProfile *profile = &kinematics->profiles[action->joint];
    if (joint_is_slide(action->joint))
        return abs(profile->stops[action->to] - profile->stops[action->from]);
    return abs(action->to - action->from) * profile->quarter_steps + profile->take_up_steps;
}

// Returns how long the action takes for its first so many steps. Its last take just as long.
static double first_steps_ms(const Kinematics *kinematics, const Action *action, int steps)
{
    if (steps == 0)
        return 0;
    return 1000 * ramp_time_at(action_steps(kinematics, action), action->duration_ms / 1000.0,
                               kinematics->profiles[action->joint].acceleration, steps);
}

double overlap_time_at_ms(const Kinematics *kinematics, const Action *action, int steps)
{
    return action->delay_ms + first_steps_ms(kinematics, action, steps);
}

static Span core_within(const Kinematics *kinematics, const Action *action, int tolerance_steps)
{
    const double outside_ms = first_steps_ms(kinematics, action, tolerance_steps);
    return (Span){action->delay_ms + outside_ms,
                  action->delay_ms + action->duration_ms - outside_ms};
}

Span overlap_core(const Kinematics *kinematics, const Action *action)
{
    return core_within(kinematics, action, kinematics_tolerance_steps(kinematics, action->joint));
}

int overlap_cost_ms(const Kinematics *kinematics, const Group *group)
{
    if (!kinematics_has_tolerances(kinematics) || !group->count)
        return group_ms(group);
    Span cores = {INFINITY, 0};
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const Span core = overlap_core(kinematics, action);
        cores = (Span){fmin(cores.start_ms, core.start_ms), fmax(cores.end_ms, core.end_ms)};
    }
    const int end_ms =
        group->ends_at_rest ? group_motion_ms(group) : (int)ceil(cores.end_ms - ROUNDING_MS);
    return end_ms - (int)(cores.start_ms + ROUNDING_MS) + group->settle_ms;
}

int overlap_ends_ms(const Kinematics *kinematics)
{
    double first_ms = 0;
    double last_ms = 0; // a plan ends with a turn
    EACH_JOINT (joint, kinematics) {
        const bool is_slide = joint_is_slide(joint);
        const Action shortest = {
            joint, 0, 1,
            .duration_ms = is_slide ? kinematics_slide_ms(kinematics, joint_arm(joint), 0, 1)
                                    : kinematics->turn_ms[1][1]};
        const double outside_ms = overlap_core(kinematics, &shortest).start_ms;
        first_ms = fmax(first_ms, outside_ms);
        last_ms = is_slide ? last_ms : fmax(last_ms, outside_ms);
    }
    return (int)(first_ms + last_ms + ROUNDING_MS);
}

// Returns whether `next` would cut a corner in reverse if it started while `arriving` is not there.
static bool is_reverse_cut(const Action *arriving, const Action *next)
{
    if (joint_is_slide(arriving->joint) || joint_is_slide(next->joint))
        return false;
    if (!arms_are_neighbours(joint_arm(arriving->joint), joint_arm(next->joint)))
        return false;
    return (arriving->to > arriving->from) == (next->to > next->from);
}

static bool share_a_motor(const Kinematics *kinematics, const Action *one, const Action *other)
{
    if (kinematics->flipper_on_cover && joint_is_slide(one->joint))
        return joint_is_slide(other->joint);
    return one->joint == other->joint;
}

// Returns the overlap with which the core of `next` starts just as that of `arriving` has ended and
// settled. The group of `arriving` moves for `motion_ms`.
static double overlap_of_cores(const Kinematics *kinematics, const Action *arriving, int motion_ms,
                               const Action *next)
{
    int (*const tolerance)(const Kinematics *, int) = is_reverse_cut(arriving, next)
                                                          ? kinematics_reverse_tolerance_steps
                                                          : kinematics_tolerance_steps;
    return motion_ms -
           core_within(kinematics, arriving, tolerance(kinematics, arriving->joint)).end_ms +
           core_within(kinematics, next, tolerance(kinematics, next->joint)).start_ms;
}

// No limit counts on the settling, because that is not stretched when a plan runs slowly.
static int most_overlap_ms(const Kinematics *kinematics, const Group *before, const Group *group)
{
    const int motion_ms = group_motion_ms(before);
    double most_ms = fmin(motion_ms - before->overlap_ms, group_motion_ms(group));
    for (const Action *one = before->actions; one < before->actions + before->count; one++) {
        most_ms = fmin(most_ms, motion_ms - one->delay_ms);
        for (const Action *next = group->actions; next < group->actions + group->count; next++) {
            if (share_a_motor(kinematics, one, next) || dir_pins_clash(kinematics, one, next))
                return 0;
            most_ms = fmin(most_ms, overlap_of_cores(kinematics, one, motion_ms, next));
        }
    }
    return (int)(most_ms + ROUNDING_MS);
}

void overlap_join(const Kinematics *kinematics, const Group *before, Group *group)
{
    const bool may_overlap =
        before && !before->ends_at_rest && kinematics_has_tolerances(kinematics);
    group->overlap_ms = may_overlap ? most_overlap_ms(kinematics, before, group) : 0;
}

bool overlap_append(const Kinematics *kinematics, Plan *plan, const Group *group, Error *error)
{
    Group joined = *group;
    overlap_join(kinematics, plan->count ? &plan->groups[plan->count - 1] : NULL, &joined);
    return plan_add(plan, &joined, error);
}

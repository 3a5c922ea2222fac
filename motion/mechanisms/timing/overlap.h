// How far the groups of a plan may overlap in time.
//
// A joint that is within its tolerance of a stop counts as being there. An action's core runs from
// leaving the tolerance of its start to entering that of its target. The mechanism's rules apply to
// cores, so a group's cores may start once those of the group before have ended and settled.
#pragma once

#include "motion/action.h"

// A stretch of time, from the start of a group.
typedef struct {
    double start_ms, end_ms;
} Span;

// Returns when the action has made so many of its steps, from the start of its group.
double overlap_time_at_ms(const Kinematics *kinematics, const Action *action, int steps);
// Returns the action's core. Without a tolerance, that is the whole action.
Span overlap_core(const Kinematics *kinematics, const Action *action);

// Returns what the group adds to a plan's time: from its first core's start to its last core's end,
// and its settling. Without tolerances that is group_ms. The plan takes longer than these add up
// to wherever overlap_join has to hold a group back.
int overlap_cost_ms(const Kinematics *kinematics, const Group *group);
// Returns about how long a plan takes before its first core and after its last. No cost has that.
int overlap_ends_ms(const Kinematics *kinematics);
// Sets the group's overlap_ms to the most that is safe after `before`, whose own overlap_ms must be
// set. With `before` NULL it is 0. At any speed this keeps the following true:
// - A joint starts only when the last group that moved it has ended and settled.
// - At most two groups are under way, and they start and end in their order.
// - No action starts before an action of an earlier group.
void overlap_join(const Kinematics *kinematics, const Group *before, Group *group);
// Appends a copy of the group to the plan, joined to the plan's last group. Fails only if memory is
// short.
bool overlap_append(const Kinematics *kinematics, Plan *plan, const Group *group, Error *error);

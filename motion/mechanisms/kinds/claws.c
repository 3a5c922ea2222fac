// The rules for claws, whose forks pinch the middle of the cube. While one claw turns its layers, a
// neighbour that is upright and at depth 1 holds the rest. With no neighbour in, claws act as a
// pair of grippers, or rotate the whole cube.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned arms_in)
{
    return kinematics->holds_alone ? arms_in != 0 : rules_have_pair(arms_in);
}

// Refuses the arm's turn unless the neighbour, which is in, keeps still and clear of its layers.
static bool check_neighbour(const Transition *transition, Arm arm, Arm neighbour)
{
    if (transition_quarters(transition, neighbour))
        return transition_refuse_for(transition, arm, neighbour, "turns");
    const bool is_sideways = transition->from->at[joint_of_wrist(neighbour)] % 2;
    if (is_sideways || transition_depth(transition, neighbour) > 1)
        return transition_refuse_for(transition, arm, neighbour, "has its fork on those layers");
    return true;
}

static bool turn_with_neighbour_in(const Transition *transition, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const int depth = transition_depth(transition, arm);
    const bool pair_has_all_layers =
        depth + transition_depth(transition, opposite) == transition->kinematics->size;
    if (pair_has_all_layers && transition_quarters(transition, opposite))
        return transition_refuse_for(transition, arm, opposite, "turns all the other layers");
    transition_turn_layers(transition, arm, depth);
    return true;
}

static bool turn(const Transition *transition, Arm arm)
{
    if (!transition_depth(transition, arm))
        return true;
    if (!transition_check_no_slides(transition, arm))
        return false;
    bool has_neighbour_in = false;
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other))
            continue;
        if (!transition_depth(transition, other))
            continue;
        if (!check_neighbour(transition, arm, other))
            return false;
        has_neighbour_in = true;
    }
    if (has_neighbour_in)
        return turn_with_neighbour_in(transition, arm);
    const Arm opposite = arm_opposite(arm);
    const bool together =
        transition_quarters(transition, opposite) == -transition_quarters(transition, arm);
    if (transition_depth(transition, opposite) && !together)
        return transition_turn_in_pair(transition, arm);
    transition_turn_layers(transition, arm, transition->kinematics->size);
    return true;
}

const Rules RULES_OF_CLAWS = {.holds = holds, .turn = turn};

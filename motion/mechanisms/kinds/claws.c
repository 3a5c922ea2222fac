// Claws, whose forks pinch the middle of the cube. While one turns its layers, a neighbour that is
// upright and at depth 1 holds the rest. With no neighbour in, they act as a pair of grippers, or
// take the whole cube round.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned in)
{
    return kinematics->holds_alone ? in != 0 : rules_have_pair(in);
}

static bool turn(const Motion *motion, Arm arm)
{
    const Kinematics *kinematics = motion->kinematics;
    const Arm opposite = arm_opposite(arm);
    if (!motion_depth(motion, arm))
        return true;
    if (!motion_check_no_slides(motion, arm))
        return false;
    bool is_steadied = false;
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other) || !motion_depth(motion, other))
            continue;
        if (motion_quarters(motion, other))
            return motion_refuse_for(motion, arm, other, "turns");
        if (motion->from->at[joint_of_wrist(other)] % 2 || motion_depth(motion, other) > 1)
            return motion_refuse_for(motion, arm, other, "has its fork on those layers");
        is_steadied = true;
    }
    const bool together = motion_quarters(motion, opposite) == -motion_quarters(motion, arm);
    if (!is_steadied && motion_depth(motion, opposite) && !together)
        return motion_turn_in_pair(motion, arm);
    if (is_steadied && motion_quarters(motion, opposite) &&
        motion_depth(motion, arm) + motion_depth(motion, opposite) == kinematics->size)
        return motion_refuse_for(motion, arm, opposite, "turns all the other layers");
    motion_carry(motion, arm, is_steadied ? motion_depth(motion, arm) : kinematics->size);
    return true;
}

const Rules RULES_OF_CLAWS = {.holds = holds, .turn = turn};

// Sliding grippers in opposite pairs, with or without a pair of holders.
#include "common/rig/kinds/kind.h"

static const Part GRIPPER = {.name = "gripper",
                             .shape = SHAPE_FORK,
                             .travel = TRAVEL_ALL_BUT_ONE,
                             .has_wrist = true,
                             .usual_depth = 2,
                             .needs_hold_depth = true,
                             .is_implied = true};
static const Part HOLDER = {
    .name = "holder", .shape = SHAPE_FORK, .travel = TRAVEL_ONE_STROKE, .only_holds = true};

static bool place_parts(Kinematics *kinematics, GivenSides given, Error *error)
{
    kind_place_part(kinematics, &GRIPPER, given.arms, SIDE_ARMS);
    EACH_ARM (arm, kinematics)
        if (given.holders != UNSET && given.holders >> arm & 1)
            return FAIL(error, ERROR_INPUT, "a side cannot have both an arm and a holder");
    kind_place_part(kinematics, &HOLDER, given.holders, 0);
    EACH_ARM (arm, kinematics)
        if (kinematics->arms[arm_opposite(arm)].part.name != kinematics->arms[arm].part.name)
            return FAIL(
                error, ERROR_INPUT,
                "the %s at %c needs another opposite it; for arms that hold the cube alone, "
                "see mechanism = claws",
                kinematics->arms[arm].part.name, arm_letter(arm));
    return true;
}

// Returns whether some pair can grip that many layers on one side, and the rest on the other.
static bool has_pair_for(const Kinematics *kinematics, int layers)
{
    EACH_ARM (arm, kinematics)
        if (kinematics->arms[arm].turns && kinematics->arms[arm].layers >= layers &&
            kinematics->arms[arm_opposite(arm)].layers >= kinematics->size - layers)
            return true;
    return false;
}

static bool check_reach(const Kinematics *kinematics, Error *error)
{
    if (kinematics->hold_depth > 1)
        return FAIL(error, ERROR_INPUT,
                    "to turn an outer layer a gripper must hold the cube at depth 1, but "
                    "hold_depth is %d",
                    kinematics->hold_depth);
    for (int layers = 1; 2 * layers <= kinematics->size; layers++)
        if (!has_pair_for(kinematics, layers))
            return FAIL(error, ERROR_INPUT,
                        "to turn %d of the layers, one gripper must grip those and the opposite "
                        "one the other %d, and no pair's layers reach so far",
                        layers, kinematics->size - layers);
    return true;
}

const Mechanism MECHANISM_GRIPPERS = {.usual_size = SIZE_DEFAULT,
                                      .takes = TAKES_HOLDERS,
                                      .place_parts = place_parts,
                                      .check_reach = check_reach};

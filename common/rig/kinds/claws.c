// Claws, whose forks pinch the middle of the cube.
#include "common/rig/kinds/kind.h"

// A claw leaves the middle of the cube to its neighbours' fingers.
static const Part CLAW = {.name = "claw",
                          .shape = SHAPE_WIDE_FORK,
                          .travel = TRAVEL_TO_MIDDLE,
                          .has_wrist = true,
                          .usual_depth = 1,
                          .usual_clash = CLASH_SIDEWAYS,
                          .is_sideways_at_odd_quarters = true};

static bool place_parts(Kinematics *kinematics, GivenSides given, Error *error)
{
    (void)error;
    kind_place_part(kinematics, &CLAW, given.arms, SIDE_ARMS);
    return true;
}

static bool check_reach(const Kinematics *kinematics, Error *error)
{
    int deepest = 0;
    EACH_ARM (arm, kinematics)
        if (kinematics->arms[arm].layers > deepest)
            deepest = kinematics->arms[arm].layers;
    if (deepest < kinematics->size / 2)
        return FAIL(error, ERROR_INPUT,
                    "nothing grips %d layers, to turn them against the other %d", deepest + 1,
                    kinematics->size - deepest - 1);
    return true;
}

const Mechanism MECHANISM_CLAWS = {.usual_size = SIZE_DEFAULT,
                                   .takes = TAKES_HOLDS_ALONE,
                                   .place_parts = place_parts,
                                   .check_reach = check_reach};

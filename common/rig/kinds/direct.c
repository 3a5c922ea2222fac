// Direct drive: a motor is fixed to each centre of a 3x3x3.
#include "common/rig/kinds/kind.h"

static const Part SPINDLE = {
    .name = "spindle", .shape = SHAPE_SHAFT, .has_wrist = true, .is_fixed_to_centre = true};

static bool place_parts(Kinematics *kinematics, GivenSides given, Error *error)
{
    (void)error;
    kind_place_part(kinematics, &SPINDLE, given.arms, (1 << ARM_COUNT) - 1);
    return true;
}

static bool check_reach(const Kinematics *kinematics, Error *error)
{
    int motors = 0;
    EACH_ARM (arm, kinematics)
        motors++;
    if (kinematics->size != 3)
        return FAIL(error, ERROR_INPUT,
                    "its motors are fixed to the centres, and only a 3x3x3 has fixed centres");
    if (motors < ARM_COUNT - 1)
        return FAIL(error, ERROR_INPUT, "%d faces cannot reach every position; it takes five",
                    motors);
    return true;
}

const Mechanism MECHANISM_DIRECT = {
    .usual_size = 3, .place_parts = place_parts, .check_reach = check_reach};

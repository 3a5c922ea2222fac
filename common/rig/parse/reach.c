// Finds the plain reasons why a rig cannot solve its puzzle.
#include "common/rig/parse/reach.h"

static bool check_direct(const Kinematics *kinematics, Error *error)
{
    int motors = 0;
    EACH_ARM (arm, kinematics)
        motors++;
    if (kinematics->size != 3)
        return FAIL(error, ERROR_INPUT,
                    "its motors are fixed to the centres, and only a 3x3x3 has fixed centres");
    return motors >= ARM_COUNT - 1 ||
           FAIL(error, ERROR_INPUT, "%d faces cannot reach every position; it takes five", motors);
}

// Returns whether some arm can turn that many layers against the rest of the cube.
static bool can_turn_at(const Kinematics *kinematics, int layers)
{
    const int tray_layers = kinematics->arms[ARM_D].tray_layers;
    bool can = false;
    EACH_ARM (arm, kinematics) {
        const RigArm *own = &kinematics->arms[arm];
        const int rest = kinematics->size - layers;
        if (own->part == PART_GRIPPER)
            can |= own->layers >= layers && kinematics->arms[arm_opposite(arm)].layers >= rest &&
                   layers >= kinematics->hold_depth && rest >= kinematics->hold_depth;
        else if (own->part == PART_CLAW)
            can |= own->layers >= layers || own->layers >= rest;
        else if (own->part == PART_COVER)
            can |= (own->layers >= layers && tray_layers >= rest) ||
                   (own->layers >= rest && tray_layers >= layers);
    }
    return can;
}

static bool check_layers(const Kinematics *kinematics, int layers, Error *error)
{
    const int rest = kinematics->size - layers;
    if (can_turn_at(kinematics, layers))
        return true;
    if (kinematics->mechanism == MECHANISM_TURNTABLE)
        return FAIL(error, ERROR_INPUT,
                    "to turn %d of the layers against the other %d, the tray must carry one part "
                    "and the cover hold the other, but they reach %d and %d",
                    layers, rest, kinematics->arms[ARM_D].tray_layers,
                    kinematics->arms[ARM_U].layers);
    if (kinematics->mechanism != MECHANISM_GRIPPERS)
        return FAIL(error, ERROR_INPUT,
                    "nothing grips %d layers, to turn them against the other %d", layers, rest);
    if (layers < kinematics->hold_depth)
        return FAIL(
            error, ERROR_INPUT,
            "to turn an outer layer a gripper must hold the cube at depth %d, but hold_depth "
            "is %d",
            layers, kinematics->hold_depth);
    return FAIL(error, ERROR_INPUT,
                "to turn %d of the layers, one gripper must grip those and the opposite one the "
                "other %d, and no pair's layers reach so far",
                layers, rest);
}

static bool check_mechanism(const Kinematics *kinematics, Error *error)
{
    if (kinematics->mechanism == MECHANISM_DIRECT)
        return check_direct(kinematics, error);
    for (int layers = 1; 2 * layers <= kinematics->size; layers++)
        if (!check_layers(kinematics, layers, error))
            return false;
    return true;
}

bool reach_check(const Kinematics *kinematics, Error *error)
{
    const int size = kinematics->size;
    if (!check_mechanism(kinematics, error))
        return FAIL_IN(error, "this rig cannot solve a %dx%dx%d", size, size, size);
    return true;
}

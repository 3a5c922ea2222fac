// A turntable: a tray below the cube, a cover above it, and a flipper at its side.
#include "common/rig/kinds/kind.h"

static const Part TRAY = {
    .name = "tray", .shape = SHAPE_DISH, .has_wrist = true, .carries_cube = true};
static const Part COVER = {
    .name = "cover", .shape = SHAPE_RING, .travel = TRAVEL_ALL_BUT_ONE, .blocks_view = true};
static const Part FLIPPER = {.name = "flipper",
                             .shape = SHAPE_LEVER,
                             .travel = TRAVEL_ONE_STROKE,
                             .tips_cube = true,
                             .blocks_view = true};

static bool place_parts(Kinematics *kinematics, GivenSides given, Error *error)
{
    const int flipper = given.flipper == UNSET ? 1 << ARM_F : given.flipper;
    if (given.arms != UNSET || given.holders != UNSET)
        return FAIL(
            error, ERROR_INPUT,
            "a turntable has its tray at D and its cover at U, and takes no arms or holders");
    if (__builtin_popcount((unsigned)flipper) != 1 || flipper & ~SIDE_ARMS)
        return FAIL(error, ERROR_INPUT, "the flipper must be one of R, L, F and B");
    kinematics->arms[ARM_D].part = TRAY;
    kinematics->arms[ARM_U].part = COVER;
    kinematics->arms[__builtin_ctz((unsigned)flipper)].part = FLIPPER;
    return true;
}

static bool check_reach(const Kinematics *kinematics, Error *error)
{
    const int carried = kinematics->arms[ARM_D].tray_layers;
    const int covered = kinematics->arms[ARM_U].layers;
    for (int layers = 1; 2 * layers <= kinematics->size; layers++) {
        const int rest = kinematics->size - layers;
        if ((covered < layers || carried < rest) && (covered < rest || carried < layers))
            return FAIL(error, ERROR_INPUT,
                        "to turn %d of the layers against the other %d, the tray must carry one "
                        "part and the cover hold the other, but they reach %d and %d",
                        layers, rest, carried, covered);
    }
    return true;
}

const Mechanism MECHANISM_TURNTABLE = {.usual_size = SIZE_DEFAULT,
                                       .takes = TAKES_FLIPPER,
                                       .place_parts = place_parts,
                                       .check_reach = check_reach};

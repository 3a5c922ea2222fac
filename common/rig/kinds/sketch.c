// A robot that keeps its own sketch. Nothing is known of how it is built. Each side that one of its
// commands turns gets a wrist, which stands for that command in plans and in pictures.
#include "common/rig/kinds/kind.h"
#include "common/rig/sketch/repertoire.h"

static const Part DRIVE = {
    .name = "drive", .shape = SHAPE_SHAFT, .has_wrist = true, .is_implied = true};

// Returns whether every command leaves the centres of a 3x3x3 where they are.
static bool keeps_centres(const Kinematics *kinematics)
{
    for (int command = 1; command <= kinematics->sketch.count; command++)
        if (kinematics->sketch.at[command].turn.last > 1)
            return false;
    return kinematics->size == 3;
}

static bool place_parts(Kinematics *kinematics, GivenSides given, Error *error)
{
    if (given.arms != UNSET)
        return FAIL(error, ERROR_INPUT, "a sketch takes no arms; list its moves in [move_ms]");
    Part part = DRIVE;
    part.is_fixed_to_centre = keeps_centres(kinematics);
    for (int command = 1; command <= kinematics->sketch.count; command++)
        kinematics->arms[joint_arm(sketch_command_joint(&kinematics->sketch, command))].part = part;
    return true;
}

static bool check_reach(const Kinematics *kinematics, Error *error)
{
    Repertoire repertoire;
    repertoire_init(&repertoire, &kinematics->sketch, kinematics->size);
    return repertoire_check(&repertoire, error);
}

const Mechanism MECHANISM_SKETCH = {.usual_size = SIZE_DEFAULT,
                                    .takes = TAKES_COMMANDS,
                                    .place_parts = place_parts,
                                    .check_reach = check_reach};

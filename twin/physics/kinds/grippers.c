// Fingers carry the layers that they reach, and collide with those that are in their way.
#include "twin/physics/physics_step.h"

static bool turn(Shift *shift, Arm arm)
{
    if (shift_reach(shift, arm) <= PLAY)
        return true;
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && shift_reach(shift, other) > PLAY)
            return shift_jam(shift, arm, "turned into", other, "");
    return shift_check_depths(shift, arm) && shift_turn_in_pair(shift, arm);
}

const Physics PHYSICS_OF_GRIPPERS = {physics_pair_holds, turn, shift_slide_finger};

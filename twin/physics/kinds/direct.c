// Each motor takes its own face round, which only a square neighbour lets it do.
#include "twin/physics/physics_step.h"

#include <stddef.h>

static bool is_held(const Kinematics *kinematics, const double *joint)
{
    (void)kinematics, (void)joint;
    return true;
}

static bool turn(Shift *shift, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && (fabs(shift_of_wrist(shift, other)) > 0 ||
                                                !is_whole(shift->joint[joint_of_wrist(other)])))
            return shift_jam(shift, arm, "turned into", other, "");
    shift_carry(shift, arm, 1);
    return true;
}

const Physics PHYSICS_OF_DIRECT = {is_held, turn, NULL};

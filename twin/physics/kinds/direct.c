// The physics of direct drive, where a motor is fixed to each centre.
//
// A motor turns its own face, and can do so only while the neighbouring faces rest square.
#include "twin/physics/kinds/kinds.h"

// The motors' shafts always hold the cube.
static bool is_held(const Kinematics *kinematics, const double *joint)
{
    (void)kinematics, (void)joint;
    return true;
}

static bool rests_square(const PhysicsStep *step, Arm arm)
{
    return !physics_wrist_moves(step, arm) && mechanics_is_whole(step->joint[joint_of_wrist(arm)]);
}

static bool turn(PhysicsStep *step, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other))
            continue;
        if (!rests_square(step, other))
            return physics_jam_with(step, arm, "turned into", other);
    }
    physics_carry_layers(step, arm, 1);
    return true;
}

const MechanismPhysics PHYSICS_OF_DIRECT = {.is_held = is_held, .turn = turn};

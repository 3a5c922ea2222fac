// The physics of grippers.
//
// A gripper carries the layers that its fingers reach, and collides with a neighbour that is in.
// The opposite gripper must hold all the other layers.
#include "twin/physics/kinds/kinds.h"

static bool check_neighbours_are_out(const PhysicsStep *step, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other))
            continue;
        if (physics_is_engaged(step, other))
            return physics_jam_with(step, arm, "turned into", other);
    }
    return true;
}

// Every layer must be in a grip, and two grippers that share a layer must turn together.
static bool check_opposite(const PhysicsStep *step, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const int shared_layers = physics_layers_gripped(step, arm) +
                              physics_layers_gripped(step, opposite) -
                              step->mechanics->cubelets.size;
    if (shared_layers < 0)
        return physics_jam(step, arm, "dragged a loose layer");
    if (shared_layers == 0)
        return true;
    // The two face each other, so their angles change with opposite signs when they turn together.
    const double mismatch = physics_wrist_change(step, arm) + physics_wrist_change(step, opposite);
    if (fabs(mismatch) > MECHANICS_EPSILON)
        return physics_jam_with(step, arm, "fought over a layer with", opposite);
    return true;
}

static bool turn(PhysicsStep *step, Arm arm)
{
    if (!physics_is_engaged(step, arm))
        return true;
    if (!check_neighbours_are_out(step, arm))
        return false;
    if (!physics_check_whole_depths(step, arm))
        return false;
    if (!check_opposite(step, arm))
        return false;
    physics_carry_layers(step, arm, physics_layers_gripped(step, arm));
    return true;
}

const MechanismPhysics PHYSICS_OF_GRIPPERS = {.is_held = physics_is_held_by_pair,
                                              .turn = turn,
                                              .slide = physics_slide_fingers,
                                              .layers_carried = physics_layers_reached};

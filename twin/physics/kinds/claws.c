// The physics of claws.
//
// A claw's two fingers lie across the middle of the cube. While they are upright, they leave a
// neighbour's layers free to turn and keep the other layers still. With no neighbour to do that, a
// claw turns the whole cube.
#include "twin/physics/kinds/kinds.h"

// How far two opposite claws may be out of step before the layers between them twist.
static const double OUT_OF_STEP_MAX_QUARTERS = 0.15;

static bool is_held(const Kinematics *kinematics, const double *joint)
{
    if (physics_is_held_by_pair(kinematics, joint))
        return true;
    if (!kinematics->holds_alone)
        return false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (joint[joint_of_slide(arm)] > 1 - MECHANICS_EPSILON)
            return true;
    return false;
}

// Turns the cube between two opposite claws. The layers that neither grips go along with both.
static bool turn_with_opposite(PhysicsStep *step, Arm arm)
{
    const double *off_square = step->mechanics->off_square;
    const int size = step->mechanics->cubelets.size;
    const Arm positive_arm = (Arm)(arm & ~1U); // R, F or U
    const Arm negative_arm = arm_opposite(positive_arm);
    const int first_loose = physics_layers_gripped(step, negative_arm);
    const int end_of_loose = size - physics_layers_gripped(step, positive_arm);
    double *quarters = step->layer_quarters;
    physics_carry_layers(step, positive_arm, size - end_of_loose);
    physics_carry_layers(step, negative_arm, first_loose);
    if (first_loose == end_of_loose)
        return true;
    for (int layer = first_loose; layer < end_of_loose; layer++)
        quarters[layer] = (quarters[0] + quarters[size - 1]) / 2;
    const double out_of_step =
        off_square[0] + quarters[0] - off_square[size - 1] - quarters[size - 1];
    if (fabs(remainder(out_of_step, 1)) > OUT_OF_STEP_MAX_QUARTERS)
        return physics_jam(step, arm, "dragged a loose layer");
    return true;
}

// Turns the layers in a claw's grip, while a neighbour keeps the rest still.
static bool turn_against_neighbour(PhysicsStep *step, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const double gripped = physics_depth(step, arm) + physics_depth(step, opposite);
    const bool grip_every_layer = gripped > step->mechanics->cubelets.size - MECHANICS_EPSILON;
    if (grip_every_layer)
        if (physics_wrist_moves(step, opposite))
            return physics_jam_with(step, arm, "left no layer still, with", opposite);
    physics_carry_layers(step, arm, physics_layers_gripped(step, arm));
    return true;
}

// Returns whether a claw that is on the cube leaves its neighbours' layers free to turn.
static bool lets_neighbours_turn(const PhysicsStep *step, Arm arm)
{
    const bool is_upright = mechanics_is_whole(step->joint[joint_of_wrist(arm)] / 2);
    if (!is_upright)
        return false;
    if (physics_wrist_moves(step, arm))
        return false;
    return physics_depth(step, arm) <= 1 + MECHANICS_EPSILON;
}

static bool turn(PhysicsStep *step, Arm arm)
{
    if (!physics_is_engaged(step, arm))
        return true;
    if (!physics_check_whole_depths(step, arm))
        return false;
    bool is_neighbour_engaged = false;
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other))
            continue;
        if (!physics_is_engaged(step, other))
            continue;
        if (!lets_neighbours_turn(step, other))
            return physics_jam_with(step, arm, "turned into", other);
        is_neighbour_engaged = true;
    }
    if (is_neighbour_engaged)
        return turn_against_neighbour(step, arm);
    if (physics_is_engaged(step, arm_opposite(arm)))
        return turn_with_opposite(step, arm);
    physics_carry_layers(step, arm, step->mechanics->cubelets.size);
    return true;
}

static int layers_carried(const Mechanics *mechanics, Arm arm)
{
    const int size = mechanics->cubelets.size;
    const int own = physics_layers_reached(mechanics, arm);
    if (!own || own + physics_layers_reached(mechanics, arm_opposite(arm)) == size)
        return own;
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && physics_layers_reached(mechanics, other))
            return own;
    return size;
}

const MechanismPhysics PHYSICS_OF_CLAWS = {.is_held = is_held,
                                           .turn = turn,
                                           .slide = physics_slide_fingers,
                                           .layers_carried = layers_carried};

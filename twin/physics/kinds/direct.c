// The physics of direct drive, where a motor is fixed to each centre.
//
// A motor turns its own face, and can do so only while the neighbouring faces are square,
// or near enough for the cube to cut the corner.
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

// Returns how far a face is past the nearest square position, clockwise, in quarter turns.
static double off_square(const PhysicsStep *step, Arm arm)
{
    const double angle = step->actual[joint_of_wrist(arm)];
    return angle - round(angle);
}

// Two faces that are off square in the same sense form a wedge, which pushes the first one square.
// That is the forward corner cut, as in R U'. Opposite senses, as in R U, are the reverse one.
static bool can_cut_corner(const PhysicsStep *step, Arm starting_arm, Arm other)
{
    const DeadBands *bands = &step->mechanics->bands;
    const double own_off = off_square(step, starting_arm);
    const double other_off = off_square(step, other);
    const double limit = own_off * other_off < 0 ? bands->reverse_cut : bands->corner_cut;
    return fmin(fabs(own_off), fabs(other_off)) <= limit + MECHANICS_EPSILON;
}

static bool moves_away_from_square(const PhysicsStep *step, Arm arm)
{
    const int wrist = joint_of_wrist(arm);
    return (step->actual[wrist] - step->mechanics->joint[wrist]) * off_square(step, arm) > 0;
}

// The dead band is the wider of the two corner cuts, so the narrower one is checked here.
static bool check_corner_cuts(const PhysicsStep *step)
{
    if (step->mechanics->bands.corner_cut == step->mechanics->bands.reverse_cut)
        return true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        if (!moves_away_from_square(step, arm))
            continue;
        for (Arm other = ARM_R; other < ARM_COUNT; other++)
            if (arms_are_neighbours(arm, other) && !can_cut_corner(step, arm, other))
                return physics_jam_with(step, arm, "could not cut the corner of", other);
    }
    return true;
}

static int layers_carried(const Mechanics *mechanics, Arm arm)
{
    (void)mechanics, (void)arm;
    return 1;
}

const MechanismPhysics PHYSICS_OF_DIRECT = {
    .is_held = is_held, .turn = turn, .check = check_corner_cuts, .layers_carried = layers_carried};

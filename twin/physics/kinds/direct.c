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

// Returns how far an angle is past the nearest square position, clockwise, in quarter turns.
static double off_square(double angle)
{
    return angle - round(angle);
}

static bool is_beyond_reverse_cut(const PhysicsStep *step, Arm arm)
{
    return fabs(off_square(step->actual[joint_of_wrist(arm)])) >
           step->mechanics->bands.reverse_cut + MECHANICS_EPSILON;
}

// Notes which way a face turns while it is near square, and so which way it leaves.
static void note_heading(PhysicsStep *step, Arm arm)
{
    const int wrist = joint_of_wrist(arm);
    const double before = step->mechanics->joint[wrist];
    const double change = step->actual[wrist] - before;
    if (change == 0)
        return;
    if (fabs(off_square(before)) > step->mechanics->bands.reverse_cut + fabs(change))
        return;
    if (change * off_square(step->actual[wrist]) <= 0) // it is on its way to square
        return;
    step->clockwise_arms &= ~(1U << arm);
    step->clockwise_arms |= (unsigned)(change > 0) << arm;
}

// A face that starts the other way round from one that has yet to arrive, as in R U', wedges that
// one square. This forward corner cut is the dead band. Two faces that go the same way round, as in
// R U, have only the reverse cut.
static bool check_reverse_cuts(PhysicsStep *step)
{
    if (step->mechanics->bands.corner_cut == step->mechanics->bands.reverse_cut)
        return true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        note_heading(step, arm);
        if (!is_beyond_reverse_cut(step, arm))
            continue;
        for (Arm other = ARM_R; other < arm; other++) {
            if (!arms_are_neighbours(arm, other))
                continue;
            if (!is_beyond_reverse_cut(step, other))
                continue;
            if ((step->clockwise_arms >> arm & 1) == (step->clockwise_arms >> other & 1))
                return physics_jam_with(step, arm, "could not cut the corner with", other);
        }
    }
    return true;
}

static int layers_carried(const Mechanics *mechanics, Arm arm)
{
    (void)mechanics, (void)arm;
    return 1;
}

const MechanismPhysics PHYSICS_OF_DIRECT = {.is_held = is_held,
                                            .turn = turn,
                                            .check = check_reverse_cuts,
                                            .layers_carried = layers_carried};

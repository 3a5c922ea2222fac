// The simulated operator's eye and guesses. The operator sees only where things are, not quite
// exactly, and has to guess at steps.
#include "twin/observers/operator.h"

#include <math.h>
#include <stdlib.h>

// What is too little to see, in quarter turns and in layers.
static const double LEAST_VISIBLE_TURN = 0.4 / 90;
static const double LEAST_VISIBLE_SLIDE = 0.02;

void operator_watch(SimulatedOperator *person)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        person->before[joint] = twin_observe_joint(person->twin, joint, false);
}

bool operator_saw_forward(const SimulatedOperator *person, int joint)
{
    return twin_observe_joint(person->twin, joint, false) > person->before[joint];
}

bool operator_sees_solved_cube(const SimulatedOperator *person)
{
    const Cube cube = twin_cube(person->twin);
    return cube_is_solved(&cube);
}

void operator_hold_solved_cube(const SimulatedOperator *person)
{
    const Cube cube = cube_solved(twin_cube(person->twin).size);
    twin_load_cube(person->twin, &cube);
}

// `missing` is the way still to go, in quarter turns or layers.
static int guess_steps(SimulatedOperator *person, int joint, double missing)
{
    const RigMotor *motor = &person->rig->wiring.motors[joint];
    const bool is_slide = joint_is_slide(joint);
    const double unit = is_slide ? abs(wiring_least_layer(motor)) : motor->steps_per_turn / 4.0;
    if (fabs(missing) < fmax(0.6 / unit, is_slide ? LEAST_VISIBLE_SLIDE : LEAST_VISIBLE_TURN)) {
        person->overshoots = 0;
        person->missed = 0;
        return 0;
    }
    person->overshoots += missing * person->missed < 0;
    person->missed = missing;
    const double share = random_between(&person->random, 0.6, 1.2) / (1 + person->overshoots / 4.0);
    return (int)copysign(fmax(1, round(fabs(missing) * unit * share)), missing);
}

int operator_nudge_to_square(SimulatedOperator *person, int joint, bool at_layer)
{
    const double at = twin_observe_joint(person->twin, joint, at_layer);
    person->square = round(at);
    return guess_steps(person, joint, person->square - at);
}

int operator_nudge_to_full_turn(SimulatedOperator *person, int joint)
{
    return guess_steps(person, joint,
                       person->square + 4 - twin_observe_joint(person->twin, joint, false));
}

int operator_nudge_to_depth(SimulatedOperator *person, int joint, int depth)
{
    return guess_steps(person, joint, depth - twin_observe_joint(person->twin, joint, false));
}

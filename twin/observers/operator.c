// The keeper sees only where things are, and not quite exactly, and has to guess at steps.
#include "twin/observers/operator.h"

#include <math.h>
#include <stdlib.h>

// What is too little to see, in quarter turns and in layers.
static const double WRIST_EYE = 0.4 / 90;
static const double SLIDE_EYE = 0.02;

void keeper_look(Keeper *keeper)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        keeper->before[joint] = twin_observe_joint(keeper->twin, joint, false);
}

static int nudge_for(Keeper *keeper, int joint, double missing)
{
    const RigMotor *motor = &keeper->rig->wiring.motors[joint];
    const double unit =
        joint_is_slide(joint) ? abs(wiring_least_layer(motor)) : motor->steps_per_turn / 4.0;
    const bool is_right =
        fabs(missing) < fmax(0.6 / unit, joint_is_slide(joint) ? SLIDE_EYE : WRIST_EYE);
    keeper->overshoots = is_right ? 0 : keeper->overshoots + (missing * keeper->missed < 0);
    keeper->missed = is_right ? 0 : missing;
    if (is_right)
        return 0;
    const double share = random_between(&keeper->random, 0.6, 1.2) / (1 + keeper->overshoots / 4.0);
    return (int)copysign(fmax(1, round(fabs(missing) * unit * share)), missing);
}

int keeper_answer(Keeper *keeper, const Question *question)
{
    const int joint = question->joint;
    const double at = joint < 0 ? 0 : twin_observe_joint(keeper->twin, joint, question->ask == ASK_LAYER);
    Cube cube = twin_cube(keeper->twin);
    switch (question->ask) {
    case ASK_TAKE_OUT:
        twin_take_cube_out(keeper->twin);
        return 0;
    case ASK_HOLD:
        cube = cube_solved(cube.size);
        twin_load_cube(keeper->twin, &cube);
        return 0;
    case ASK_SOLVED:
        return cube_is_solved(&cube);
    case ASK_PRESENT:
        return 1;
    case ASK_FORWARD:
        return at > keeper->before[joint];
    case ASK_FULL_TURN:
        return nudge_for(keeper, joint, keeper->square + 4 - at);
    case ASK_DEPTH:
        return nudge_for(keeper, joint, question->depth - at);
    default:
        keeper->square = round(at);
        return nudge_for(keeper, joint, keeper->square - at);
    }
}

// The simulated operator: a person beside the twin, who answers calibration's questions by eye.
#pragma once

#include "common/base/maths/random.h"
#include "twin/twin.h"

// Starts zeroed but for the twin and the rig, which must outlive it.
typedef struct {
    Twin *twin;
    const Rig *rig;
    Random random;
    double before[JOINT_COUNT]; // where each joint was at the last operator_watch
    double square; // where the wrist that is being set was last square
    double missed; // by how much the joint was off at the last nudge
    int overshoots; // since the joint was last right, which make the operator more careful
} SimulatedOperator;

// Notes where the joints of a flawed twin are, as a person would who is told to watch.
void operator_watch(SimulatedOperator *person);
// Returns whether a joint has gone clockwise, or inwards, since operator_watch.
bool operator_saw_forward(const SimulatedOperator *person, int joint);
// Returns whether the twin holds a solved cube.
bool operator_sees_solved_cube(const SimulatedOperator *person);
// Holds a solved cube between the twin's arms.
void operator_hold_solved_cube(const SimulatedOperator *person);

// Returns a guess at the steps that would square a wrist's fingers or, with `at_layer`, the layer
// that they turn. It is 0 once that looks right.
int operator_nudge_to_square(SimulatedOperator *person, int joint, bool at_layer);
// Returns a guess at the steps that would complete a turn since the wrist was last square, or 0.
int operator_nudge_to_full_turn(SimulatedOperator *person, int joint);
// Returns a guess at the steps that would bring a slide to this depth, or 0.
int operator_nudge_to_depth(SimulatedOperator *person, int joint, int depth);

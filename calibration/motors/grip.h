// The grip on the cube while calibration turns layers in the motors' own steps. It changes only by
// the planner's routes, so hand-overs, wiggles and squarings are the same as in a solve. Each
// function that moves returns false, with the mover's error set, if it fails.
#pragma once

#include "calibration/calibrator.h"
#include "controller/robot/homing/mover.h"

// Starts with only `calibrator` and `mover` set; end it with grip_release.
typedef struct {
    const Calibrator *calibrator;
    Mover *mover;
    int unsquared; // as in a Pose
    bool has_turned; // since the grip last changed
    json_t *results; // of the calibration so far
    Rig rig; // with the times that follow from those results
    Planner *planner; // for that rig
} Grip;

// Closes the arms on a cube that a person holds, into the starting pose.
bool grip_take_cube(Grip *grip);
// Goes to a pose in which this arm may turn a layer by itself, with every wrist at 0.
bool grip_for_turning(Grip *grip, Arm arm);
// Counts a turn of layers that the caller is about to make with this arm. If the rig must square
// the cube or wiggle its fingers first, it does so, and comes back to the same pose.
bool grip_prepare_turn(Grip *grip, Arm arm);
// Goes to the starting pose, with the cube squared.
bool grip_return_to_start(Grip *grip);
// Frees what the grip holds.
void grip_release(Grip *grip);

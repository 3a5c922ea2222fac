// What the arms do to the cube. It follows from where the joints are, and from nothing else.
#pragma once

#include "common/rig/rig.h"
#include "twin/physics/cubelets.h"

typedef struct {
    const Kinematics *kinematics;
    const TwinSettings *settings;
    double joint[JOINT_COUNT]; // in quarter turns and in layers
    double off_square[SIZE_LARGEST]; // in quarter turns, right-handed
    Axis axis; // of the layers that are off square
    Cubelets cubelets;
    int slip_hundredths; // of a degree, by which the layers have crept out of line
    bool in_hand; // a person has the cube, out of harm's way, until the arms hold it
    bool is_away; // and out of sight
    bool has_flipped; // the flipper has tipped the cube over, and not yet come back
    // Since the last rest:
    bool has_slid, has_wiggled;
    double twisted; // how far layers have turned against each other, in quarter turns
} Mechanics;

// In the starting pose. The rig must outlive them.
Mechanics mechanics_from_cube(const Rig *rig, const Cube *cube);
// Moves the joints a little way. Fails if that drops or jams the cube.
bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error);
// The same while the person keeps the cube, whatever the arms do.
void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT]);
// Says where the joints are, without moving anything.
void mechanics_set_positions(Mechanics *mechanics, const double joint[JOINT_COUNT]);
// All joints have come to rest: a turn leaves its slip, and a squaring or a wiggle takes that away.
void mechanics_rest(Mechanics *mechanics);
bool mechanics_is_square(const Mechanics *mechanics);
// Where a joint is as the cube feels it, which forgives so much either side of a whole position.
double mechanics_snap_to_whole(double at, double tolerance);

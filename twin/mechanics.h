// What the arms do to the cube. It follows from where the joints are, and from nothing else.
#pragma once

#include "common/rig/rig.h"
#include "twin/cubelets.h"

typedef struct {
    double joint[JOINT_COUNT]; // in quarter turns and in layers
    double off_square[SIZE_LARGEST]; // in quarter turns, right-handed
    Axis axis; // of the layers that are off square
    Cubelets cubelets;
    bool in_hand; // a person has the cube, out of harm's way, until a pair of arms grips it
    bool is_away; // and out of sight
} Mechanics;

Mechanics mechanics_loaded_with(const Cube *cube, int depth);
// Moves the joints a little way. Fails if that drops or jams the cube.
bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error);
// The same while the person keeps the cube, whatever the arms do.
void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT]);
bool mechanics_is_square(const Mechanics *mechanics);

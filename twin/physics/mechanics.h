// The twin's mechanics: what the arms do to the cube.
//
// That follows from where the joints are, and from nothing else. The mechanics share no rule with
// the planner or the interlock, so a mistake in those drops or jams the cube here. Positions are in
// quarter turns for a wrist, and in layers for a slide.
#pragma once

#include "twin/physics/mechanics_state.h"

// Returns mechanics in the rig's starting pose, holding the cube. The rig must outlive them.
Mechanics mechanics_from_cube(const Rig *rig, const Cube *cube);
// Moves the joints a little way, and the cube's layers with them. Returns false if that drops or
// jams the cube; the joints then stay where they were.
bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error);
// Moves the joints any distance while a person holds the cube, which stays square and unharmed.
void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT]);
// Sets the joints' positions, with no effect on the cube.
void mechanics_set_positions(Mechanics *mechanics, const double joint[JOINT_COUNT]);
// Tells the mechanics that all joints have come to rest. A turn then adds to the layers' slip, a
// wiggle lessens it, and a squaring removes it.
void mechanics_rest(Mechanics *mechanics);
// Returns the nearest whole position, if `position` is within the tolerance of it. Positions
// between those dead bands are stretched, so that the result has no jumps.
double mechanics_snap_to_whole(double position, double tolerance);

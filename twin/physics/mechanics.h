// The twin's mechanics: what the arms do to the cube.
//
// That follows from where the joints are, and from nothing else. The mechanics share no rule with
// the planner or the interlock, so a mistake in those drops or jams the cube here. Positions are in
// quarter turns for a wrist, and in layers for a slide.
#pragma once

#include "twin/physics/mechanics_state.h"

// Returns mechanics in the rig's starting pose, holding a cube that forgives just what the rig's
// tolerances claim, and whose layers do not slip. The rig must outlive them.
Mechanics mechanics_from_cube(const Rig *rig, const Cube *cube);
// Moves the joints a little way, and the cube's layers with them. Returns false if that drops or
// jams the cube; the joints then get no further than where that happens.
bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error);
// Moves the joints any distance while a person holds the cube, which stays square and unharmed.
void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT]);
// Sets the joints' positions, with no effect on the cube.
void mechanics_set_positions(Mechanics *mechanics, const double joint[JOINT_COUNT]);
// Tells the mechanics that the joints are at rest at this instant, but for those whose bits are
// set. A turn ends when the wrists rest, and a squaring needs the slides to rest.
void mechanics_rest(Mechanics *mechanics, unsigned moving_joints);
// Returns the angles at which the layers are seen. Within its dead band a wrist still takes its
// layers along, so when a corner is cut the layers of two axes are out of square.
LayerAngles mechanics_layer_angles(const Mechanics *mechanics);

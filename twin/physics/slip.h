// The slip of the cube's layers: each turn leaves them a little more out of line, a wiggle lessens
// that, and a squaring removes it. All three are recognised from the motion itself.
#pragma once

#include "twin/physics/physics_step.h"

// Takes note of a step that is about to be made. Returns false if its layers would turn against
// each other while they are too far out of line.
bool slip_follow_step(const PhysicsStep *step);
// Takes note that every wrist is at rest, which ends a turn.
void slip_note_wrists_rest(Mechanics *mechanics);
// Takes note that every slide is at rest. That squares the cube if the arms are all in.
void slip_note_slides_rest(Mechanics *mechanics);

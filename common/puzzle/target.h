// Solving to a target: a cube other than the solved one, which may be held any way.
#pragma once

#include "common/puzzle/cube.h"

// Returns whether turns can make `cube` into `target` with no colour renamed. Both must be legal.
bool target_has_same_colours(const Cube *cube, const Cube *target);
// Returns the target as it is if turns can reach it, and else its pattern in the cube's colours.
Cube target_in_colours_of(const Cube *cube, const Cube *target);
// Returns whether the centres of each face have one colour, as they always have below the 4x4x4.
bool target_has_plain_centres(const Cube *target);
// Returns `cube` with each sticker named after the face on which the target has it. The moves that
// solve the result make `cube` into the target. That needs a target with plain centres, since the
// solver takes the centres of one face for alike.
Cube target_relabel(const Cube *cube, const Cube *target);
// Returns whether the cube shows the target's pattern, however it is held and in whatever colours.
// A NULL target stands for the solved cube.
bool target_is_reached(const Cube *cube, const Cube *target);

// The turns of face pictures that were not taken upright.
#pragma once

#include "common/puzzle/cube.h"

typedef struct {
    uint8_t quarters[FACE_COUNT]; // clockwise, that each face's picture needs to stand upright
} FaceTurns;

// Returns whether no picture needs a turn.
bool turns_are_upright(FaceTurns turns);
// Returns the prior cost of the turns, as negative log odds against all pictures being upright.
double turns_cost(FaceTurns turns);
// Returns where a sticker of the cube shows in a picture that needs `quarters` to stand upright.
int turns_seen_at(int size, int sticker, int quarters);
// Returns the cube as pictures with these turns show it.
Cube turns_as_seen(const Cube *cube, FaceTurns turns);
// Returns the fewest quarter turns after which the face looks the same: 1, 2 or 4.
int turns_period(const Cube *cube, Face face);

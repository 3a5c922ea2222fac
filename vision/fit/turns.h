// Faces that were not seen upright.
#pragma once

#include "common/puzzle/cube.h"

typedef struct {
    uint8_t quarters[FACE_COUNT]; // clockwise, that each face's picture needs to stand upright
} FaceTurns;

bool turns_are_upright(FaceTurns turns);
// How unlikely they are before anything is seen, as a negative log.
double turns_cost(FaceTurns turns);
// Which sticker of the pictures as they are shows this sticker of the cube.
int turns_seen_at(int size, int sticker, int quarters);
// The cube as the pictures show it.
Cube turns_as_seen(const Cube *cube, FaceTurns turns);
// The fewest quarter turns after which the face looks the same: 1, 2 or 4.
int turns_period(const Cube *cube, Face face);

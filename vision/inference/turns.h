// The turns of face pictures that were not taken upright, and the places of those without names.
#pragma once

#include "common/puzzle/cube.h"

// Six things can be put on a cube's faces in so many ways, not counting how the cube is held.
enum { ARRANGEMENT_COUNT = 30 };

typedef struct {
    uint8_t quarters[FACE_COUNT]; // clockwise, that each picture needs to stand upright
    uint8_t order; // 0 if the pictures are named after their faces, or else 1 + their arrangement
} FaceTurns;

// Fills `on_face` with the thing, from 0 to 5, that an arrangement puts on each face. Thing 0 is
// always on U.
void turns_arrangement(int arrangement, uint8_t on_face[FACE_COUNT]);
// Fills `pictures` with the picture that shows each face.
void turns_pictures(FaceTurns turns, uint8_t pictures[FACE_COUNT]);
// Fills `places` with where each sticker of the cube shows in the pictures.
void turns_places(FaceTurns turns, int size, uint8_t places[STICKERS_MAX]);
// Returns whether the pictures are named, and none needs a turn.
bool turns_are_upright(FaceTurns turns);
// Returns the prior cost of the turns, as negative log odds against all pictures being upright.
double turns_cost(FaceTurns turns);
// Returns where a sticker of the cube shows in a picture that needs `quarters` to stand upright.
int turns_seen_at(int size, int sticker, int quarters);
// Returns the cube as pictures with these turns show it.
Cube turns_as_seen(const Cube *cube, FaceTurns turns);
// Returns the fewest quarter turns after which the face looks the same: 1, 2 or 4.
int turns_period(const Cube *cube, Face face);

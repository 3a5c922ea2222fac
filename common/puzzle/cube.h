// A cube as the colours of its stickers: faces U R F D L B, each row by row as in the usual net.
#pragma once

#include "common/puzzle/moves.h"

enum { COLOUR_COUNT = 6 };

typedef struct {
    int size;
    uint8_t colour[STICKERS_MAX]; // 0 to 5, printed as the letters URFDLB
} Cube;

// Returns a solved cube, on which each face has the colour of its own number.
Cube cube_solved(int size);
// Returns whether each face has one colour, however the cube is held.
bool cube_is_solved(const Cube *cube);
// Returns whether one cube becomes the other when its colours are renamed.
bool cube_equals_up_to_colours(const Cube *cube, const Cube *other);
// Makes one turn.
void cube_turn(Cube *cube, Turn turn);
// Makes the turns, in order.
void cube_apply(Cube *cube, const Turn *turns, int count);
// Moves every sticker by the symmetry. The colours stay as they are.
void cube_rotate(Cube *cube, Symmetry rotation);
// Replaces each colour c with new_colour[c].
void cube_recolour(Cube *cube, const uint8_t new_colour[COLOUR_COUNT]);
// Renames the colours in the order in which they first appear.
void cube_canonicalise_colours(Cube *cube);
// Returns the 4x4x4 with solved centres and paired wings that acts as this 3x3x3.
Cube cube_expand_to_4x4x4(const Cube *cube);
// Returns the 3x3x3 that a 4x4x4 with solved centres and paired wings acts as. Each colour is named
// after the face that has its centre.
Cube cube_reduce(const Cube *cube);

// The standard colour scheme: white U, red R, green F, yellow D, orange L and blue B.
extern const uint8_t CUBE_STANDARD_RGB[COLOUR_COUNT][3];

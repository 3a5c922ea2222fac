// A cube as the colours of its stickers: faces U R F D L B, each row by row as in the usual net.
#pragma once

#include "common/puzzle/moves.h"

enum { COLOUR_COUNT = 6 };

typedef struct {
    int size;
    uint8_t colour[STICKERS_MAX]; // 0 to 5, printed as the letters URFDLB
} Cube;

Cube cube_solved(int size);
// In any orientation.
bool cube_is_solved(const Cube *cube);
// Equal after renaming the colours.
bool cube_equals_up_to_colours(const Cube *cube, const Cube *other);
void cube_turn(Cube *cube, Turn turn);
void cube_apply(Cube *cube, const Turn *turns, int count);
void cube_rotate(Cube *cube, Symmetry rotation);
void cube_recolour(Cube *cube, const uint8_t new_colour[COLOUR_COUNT]);
// Renames the colours in the order in which they first appear.
void cube_canonicalise_colours(Cube *cube);
// The 4x4x4 with solved centres and paired wings that acts as this 3x3x3.
Cube cube_expand_to_4x4x4(const Cube *cube);
// The 3x3x3 that a 4x4x4 with solved centres and paired wings acts as, with each colour named
// after the face that has its centre.
Cube cube_reduce(const Cube *cube);

// How the usual cube looks: white U, red R, green F, yellow D, orange L and blue B.
extern const uint8_t CUBE_STANDARD_RGB[COLOUR_COUNT][3];

// Turns of layers, and sequences of them.
#pragma once

#include "common/puzzle/geometry.h"

enum { MOVES_MAX = 10000 };

// Layers `first` to `last`, counted from `face` and from 1, turn 1 to 3 quarters clockwise.
typedef struct {
    uint8_t face, first, last, quarters;
} Turn;

typedef struct {
    int count;
    Turn turns[MOVES_MAX];
} Moves;

// Returns the turn of those layers. `quarters` may be any number, and is taken modulo 4.
Turn turn_make(Face face, int first, int last, int quarters);
// Returns the turn that undoes this one.
Turn turn_inverse(Turn turn);
// Returns the same turn on a cube that the symmetry has moved.
Turn turn_conjugate(Turn turn, Symmetry symmetry);
// Returns where the turn takes a sticker.
int turn_move_sticker(Turn turn, int size, int sticker);

// Adds a turn after `count` others, and returns the new count. It is merged into a turn of the same
// layers if only turns about its axis come between. The first `fixed` turns stay as they are.
int moves_append(Turn *turns, int fixed, int count, Turn turn);
// Returns the length in the outer block turn metric: a rotation counts 0, and an inner slice 2.
int moves_length(const Turn *turns, int count, int size);

// An axial move: all that a run of turns about one axis does, apart from rotating the whole cube.
// Cut k lies between layers k + 1 and k + 2 from the R, U or F face. The layers before it turn
// clockwise by quarters[k] against those behind it.
typedef struct {
    uint8_t axis;
    uint8_t quarters[SIZE_LARGEST - 1];
} Twist;

// Merges the turns into twists, drops what cancels, and returns how many twists are left. `twists`
// needs room for `count`. Their axes are those of the corner that starts at D, L and B, which
// twists never move.
int moves_to_twists(const Turn *turns, int count, int size, Twist *twists);
// Returns how the turns rotate the corner that starts at D, L and B.
Symmetry moves_corner_rotation(const Turn *turns, int count, int size);

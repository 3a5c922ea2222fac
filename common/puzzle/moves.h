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

Turn turn_make(Face face, int first, int last, int quarters);
Turn turn_inverse(Turn turn);
// The same turn on a cube that the symmetry has moved.
Turn turn_conjugate(Turn turn, Symmetry symmetry);
// Where the turn takes a sticker.
int turn_move_sticker(Turn turn, int size, int sticker);

// In outer block turns: a rotation counts 0 and an inner slice 2.
int moves_length(const Turn *turns, int count, int size);

// All that a run of turns about one axis does, but for rotating the whole cube. Cut k lies between
// layers k + 1 and k + 2 from the R, U or F face; the layers before it turn clockwise by
// quarters[k] against those behind it.
typedef struct {
    uint8_t axis;
    uint8_t quarters[SIZE_LARGEST - 1];
} Twist;

// Merges runs and drops what cancels. Axes are those of the cube as it was given, seen from its
// last layer on each axis, which stays put. `twists` needs room for `count`; returns how many.
int moves_to_twists(const Turn *turns, int count, int size, Twist *twists);
// How the turns rotate the corner at D, L and B, which twists keep in its place.
Symmetry moves_corner_rotation(const Turn *turns, int count, int size);

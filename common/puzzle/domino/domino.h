// Rubik's Domino: the U and D layers of a 3x3x3 without its middle one. It takes that cube's turns,
// of which those about x and z must be halves.
#pragma once

#include "common/base/error.h"
#include "common/base/maths/random.h"
#include "common/puzzle/moves.h"

enum {
    DOMINO_WIDTH = 3,
    DOMINO_LAYER = DOMINO_WIDTH * DOMINO_WIDTH,
    DOMINO_SLOTS = 2 * DOMINO_LAYER,
    DOMINO_CENTRE = DOMINO_LAYER / 2, // of a layer's slots
};

// How moves are counted. A half turn of the top or the bottom is one move in the half-turn metric,
// and two in the quarter-turn metric.
typedef enum { METRIC_HALF_TURN, METRIC_QUARTER_TURN, METRIC_COUNT } Metric;

// Slots are the 3x3x3's stickers on U and then those on D. A piece is named by its home slot.
typedef struct {
    uint8_t piece[DOMINO_SLOTS];
    Symmetry centre[2]; // how the centres of U and of D have been rotated since they were at home
    bool has_pictures; // without, the centres' rotations do not matter
} Domino;

// Returns a solved Domino.
Domino domino_solved(bool has_pictures);
// Returns whether the Domino is solved, however it is held.
bool domino_is_solved(const Domino *domino);
// Makes the turns, in order.
void domino_apply(Domino *domino, const Turn *turns, int count);
// Returns the position after the moves that turn a solved Domino into `effect`.
Domino domino_compose(const Domino *domino, const Domino *effect);
// Returns a position that the same moves solve, with the pieces renamed if need be so that U's
// centre is on top.
Domino domino_upright(const Domino *domino);
// Returns a position whose solutions make `domino` into `target`, held any way. It has pictures if
// both of those have.
Domino domino_relabel(const Domino *domino, const Domino *target);
// Returns a random position. Every legal position is equally likely.
Domino domino_random(bool has_pictures, Random *random);
// Fails with ERROR_IMPOSSIBLE if no turns can put the centres' pictures right.
bool domino_check_pictures(const Domino *domino, Error *error);
// Returns how many moves the turns count as in that metric.
int domino_length(const Turn *turns, int count, Metric metric);

// Returns the position of the slot's sticker, as sticker_point gives it on a 3x3x3.
Point domino_slot_point(int slot);
// Returns the slot that the symmetry takes this one to. The symmetry must keep the y axis.
int domino_move_slot(Symmetry symmetry, int slot);
// Returns whether the slot holds a corner.
bool domino_is_corner(int slot);
// Returns how far a centre of an upright Domino is turned, in clockwise quarters as seen from
// above.
int domino_spin(const Domino *domino, int layer);

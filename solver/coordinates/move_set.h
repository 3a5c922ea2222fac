// The solver's moves, by number, and sets of them as bit masks.
#pragma once

#include "common/puzzle/pieces.h"

// A cut is a plane between two layers of the 4x4x4. Each axis has nine moves, three for each cut:
// the wide turn, the R, U or F face and the opposite face, each by 1, 2 and 3 quarters. Lw, Dw and
// Bw differ from the other wide turns only by a rotation. They follow as 27 to 35, since a symmetry
// can turn a move into one of them.
enum { MOVE_COUNT = 27, MOVE_IMAGES = 36, MOVE_NONE = MOVE_COUNT };

// A set of moves: bit n is move n. In octal, each digit is one cut.
typedef uint32_t MoveMask;

enum {
    MOVES_ALL = 0777777777,
    MOVES_WIDE = 0007007007,
    MOVES_OUTER = MOVES_ALL & ~MOVES_WIDE,
    MOVES_HALF = 0222222222,
    MOVES_PAIRING = MOVES_HALF | 0770770000, // phases 2 and 3: U, D, F, B and half turns
    MOVES_DOMINO = (MOVES_HALF & MOVES_OUTER) | 0000770000, // phase 5: U, D and outer half turns
};

// Returns the turn that a move number stands for.
Turn move_to_turn(int move);
// Returns the number of a turn, which must be of one or two outer layers.
int move_from_turn(Turn turn);
// Returns the move that a symmetry turns `move` into (its conjugate), below MOVE_IMAGES.
int move_conjugate(int move, Symmetry symmetry);
// Returns the move that undoes `move`.
static inline int move_inverse(int move)
{
    return move + 2 - 2 * (move % 3);
}
// Returns the moves that may follow `move` in a canonical sequence: turns about one axis come
// in one order, and each cut turns once.
static inline MoveMask moves_after(int move)
{
    if (move == MOVE_NONE)
        return MOVES_ALL;
    const MoveMask through_own = (1U << (move / 3 * 3 + 3)) - 1;
    return MOVES_ALL & ~(through_own >> (move / 9 * 9) << (move / 9 * 9));
}
// Returns the move of a mask that has this index, counted from 0.
int moves_pick(MoveMask moves, int index);

// Returns the rotation that takes x to y, y to z and z to x, done `axis_rotation` times. The
// rotation keeps the 27 moves among themselves.
Symmetry axis_cycle(int axis_rotation);

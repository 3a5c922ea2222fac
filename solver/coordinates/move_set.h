// The solver's moves, by number, and what they and the symmetries do to slots.
#pragma once

#include "common/puzzle/pieces.h"

// Nine to an axis: the wide turn, the R, U or F face and the opposite face, each by 1, 2 and 3
// quarters. Lw, Dw and Bw differ from those only by a rotation; they follow as 27 to 35, since a
// symmetry can turn a move into one of them.
enum { MOVE_COUNT = 27, MOVE_IMAGES = 36, MOVE_NONE = MOVE_COUNT };

typedef uint32_t MoveMask;

enum {
    MOVES_ALL = 0777777777,
    MOVES_WIDE = 0007007007,
    MOVES_OUTER = MOVES_ALL & ~MOVES_WIDE,
    MOVES_HALF = 0222222222,
    MOVES_PAIRING = MOVES_HALF | 0770770000, // phases 2 and 3: U, D, F, B and half turns
    MOVES_DOMINO = (MOVES_HALF & MOVES_OUTER) | 0000770000, // phase 5: U, D and outer half turns
};

Turn move_turn(int move);
// The turn must be of one or two outer layers.
int move_of_turn(Turn turn);
int move_under(int move, Symmetry symmetry);
static inline int move_inverse(int move)
{
    return move + 2 - 2 * (move % 3);
}
// The moves that may follow: turns about one axis come in one order, and each cut turns once.
static inline MoveMask moves_after(int move)
{
    if (move == MOVE_NONE)
        return MOVES_ALL;
    const MoveMask through_own = (1U << (move / 3 * 3 + 3)) - 1;
    return MOVES_ALL & ~(through_own >> (move / 9 * 9) << (move / 9 * 9));
}
// The move of a mask with this index, from 0.
int moves_pick(MoveMask moves, int index);

// Takes x to y, y to z and z to x, `thirds` times. It keeps the 27 moves among themselves.
Symmetry axis_cycle(int thirds);

// Where each slot and each of its facets go.
typedef struct {
    uint8_t slot[ORBIT_SLOTS_MAX];
    uint8_t facet[ORBIT_SLOTS_MAX][3];
} SlotMap;

SlotMap slot_map_of_move(int size, OrbitKind kind, int move);
SlotMap slot_map_of_symmetry(int size, OrbitKind kind, Symmetry symmetry);
uint32_t slot_map_move_set(const SlotMap *map, uint32_t slots);

// Sets of equal size, in the order of their bit patterns.
uint32_t subset_rank(uint32_t subset);
uint32_t subset_unrank(uint32_t rank, int members);

// Which moves lead nearer to a goal, coded in a few bits, so that one lookup steers all of them.
//
// The three turns of one cut are each other's neighbours, so their distances differ by at most 1.
// Each cut gets four bits: whether none of its turns is nearer, and which are the better ones.
#pragma once

#include "solver/coordinates/move_set.h"
#include "solver/tables/distances.h"

enum { CUT_COUNT = MOVE_COUNT / 3, CUT_BITS = 4 };

typedef struct {
    MoveMask nearer, no_farther;
} Bearings;

// Reads a cell's code as moves in the frame of a cube that a given symmetry takes to that cell.
typedef struct {
    Bearings of[CUT_COUNT][1 << CUT_BITS];
} Compass;

void compass_init(Compass *compass, MoveMask moves, Symmetry symmetry);
// Codes cells of a row. The space's moves are those of the mask, and its table is packed.
void bearings_code(const DistanceSpace *space, MoveMask moves, const void *distances, int row,
                   const uint16_t *columns, int count, uint64_t *codes);

// `cuts` is how many of them the moves turn.
static inline Bearings compass_read(const Compass *compass, uint64_t code, int cuts)
{
    Bearings all = {0};
#pragma GCC unroll 9
    for (int cut = 0; cut < cuts; cut++) {
        const Bearings own = compass->of[cut][code >> CUT_BITS * cut & 15];
        all = (Bearings){all.nearer | own.nearer, all.no_farther | own.no_farther};
    }
    return all;
}

// The moves after which the goal is still in reach, with this many moves to spare.
static inline MoveMask bearings_within(Bearings bearings, int spare)
{
    return bearings.nearer | (spare > 0 ? bearings.no_farther : 0) | (spare > 1 ? MOVES_ALL : 0);
}

static inline uint8_t bearings_distance_after(Bearings bearings, int distance, int move)
{
    return (uint8_t)((unsigned)distance + 1 - (bearings.no_farther >> move & 1) -
                     (bearings.nearer >> move & 1));
}

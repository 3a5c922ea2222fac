// Move-pruning tables: for each position, which moves lead nearer to the goal.
//
// With a pruning table alone, the search makes every child and looks each one up, at the cost of a
// cache miss. With these masks, one lookup prunes all the moves of a node.
//
// The masks are stored as a short code. The three turns of one cut are each other's neighbours, so
// their distances differ by at most 1. Each cut therefore needs only four bits: one says that none
// of its turns is nearer, and three say which turns are the better ones.
#pragma once

#include "solver/coordinates/move_set.h"
#include "solver/pruning_tables/pruning_table.h"

enum { CUT_COUNT = MOVE_COUNT / 3, CUT_BITS = 4 };

// The moves that lower a position's distance, and those that do not raise it.
typedef struct {
    MoveMask nearer, no_farther;
} PruningMasks;

// Turns a cell's code into masks, for a cube that one given symmetry takes to that cell.
typedef struct {
    PruningMasks of[CUT_COUNT][1 << CUT_BITS];
} MaskDecoder;

// Fills a zeroed decoder for a set of moves and a symmetry.
void mask_decoder_init(MaskDecoder *decoder, MoveMask moves, Symmetry symmetry);
// Writes the codes of these cells of a row. `moves` must be the moves of the space, and `distances`
// its packed pruning table.
void move_masks_encode(const CoordinateSpace *space, MoveMask moves, const void *distances, int row,
                       const uint16_t *columns, int count, uint64_t *codes);

// Returns the masks that a code stands for. `cuts` is how many cuts the table's moves turn.
static inline PruningMasks mask_decoder_read(const MaskDecoder *decoder, uint64_t code, int cuts)
{
    PruningMasks all = {0};
#pragma GCC unroll 9
    for (int cut = 0; cut < cuts; cut++) {
        const PruningMasks own = decoder->of[cut][code >> CUT_BITS * cut & 15];
        all = (PruningMasks){all.nearer | own.nearer, all.no_farther | own.no_farther};
    }
    return all;
}

// Returns the moves after which the goal is still in reach. `spare` is the moves that are left,
// less the position's distance.
static inline MoveMask move_masks_allowed(PruningMasks masks, int spare)
{
    return masks.nearer | (spare > 0 ? masks.no_farther : 0) | (spare > 1 ? MOVES_ALL : 0);
}

// Returns the distance after `move`, for a position with these masks and this distance.
static inline uint8_t move_masks_distance_after(PruningMasks masks, int distance, int move)
{
    return (uint8_t)((unsigned)distance + 1 - (masks.no_farther >> move & 1) -
                     (masks.nearer >> move & 1));
}

// What the endgame filters share. Each stage has a filter: one test, a fixed number of moves before
// the goal, that drops nearly all the nodes whose subtrees hold no solution, and never another.
//
// The headers in this folder give each filter's layout and lookups, which the SIMD kernels use.
// The builders use the kernels in turn, and are in builders/.
#pragma once

#include "solver/pruning_tables/pruning_table.h"

// An ending is a sequence of ENDING_MOVES moves that takes a cell to the goal. The filters of
// stages 1 and 3 list endings only for cells at ENDING_LEAST_DISTANCE or more, which have few.
enum { ENDING_MOVES = 5, ENDING_LEAST_DISTANCE = ENDING_MOVES - 1 };

// Returns a cell's key in a filter's hash table. The key is never 0, which marks a free slot.
static inline uint32_t cell_key(TableCell cell)
{
    return ((uint32_t)cell.row << 16 | cell.column) + 1;
}

// Returns the slot at which the linear probing for a cell starts, in a table of this many slots.
static inline size_t cell_slot(TableCell cell, size_t slots)
{
    return hashed_slot(cell_key(cell), slots);
}

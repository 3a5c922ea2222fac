// The wing-split filter of stage 1, `centre-sieve.table`.
//
// Stage 1's pruning table ignores where the wings are, and only one ending in 660 separates them.
// Each ending takes a known set of twelve slots to the high slots. So the ending separates the
// wings exactly if that set splits every edge: it holds one of the edge's two wings. The filter
// lists these sets for each cell, and a node is dropped if none of them splits all twelve edges.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/filters/filter.h"

enum { WING_SPLIT_SLOTS = 18000, WING_SPLIT_MORE_BLOCKS = 2400 };

// 32 sets of slots, bit-sliced so that all are tested at once: a slot's word has a bit for each.
typedef struct {
    uint32_t sets_with[ORBIT_SLOTS_MAX];
} WingSplitBlock;

// The sets of one cell of the centres' pruning table.
typedef struct {
    _Alignas(64) uint32_t key;
    uint32_t more, more_count; // the cell's further blocks, in the filter's `more`
    bool has_too_many; // sets to be worth listing, so the filter lets every node through
    WingSplitBlock first;
} WingSplitCell;

typedef struct {
    Lanes wing_under[SYMMETRY_COUNT]; // where each symmetry takes each wing slot
    WingSplitCell cells[WING_SPLIT_SLOTS]; // a hash table
    WingSplitBlock more[WING_SPLIT_MORE_BLOCKS];
} WingSplitFilter;

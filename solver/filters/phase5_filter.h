// The phase-5 filter of stage 3, `phase-4-sieve.table`.
//
// Most solutions of phase 4 leave a phase 5 that is too long. For each cell of phase 4, the filter
// lists how each ending permutes the pieces. One SIMD shuffle then gives the position at which
// phase 5 would start, and phase 5's pruning tables bound its length. A node is dropped if every
// ending leaves too long a phase 5.
#pragma once

#include "solver/filters/filter.h"
#include "solver/pruning_tables/stage3/orientation.h"

enum { PHASE5_FILTER_SLOTS = 12000, PHASE5_FILTER_ENDINGS = 19000 };

// The endings of one cell of phase 4's pruning table.
typedef struct {
    uint32_t key;
    uint16_t first, count; // in the filter's `endings`
} Phase5FilterCell;

typedef struct {
    // For each symmetry: where each slot's piece comes from, and what each piece is then called.
    Lanes source_under[ORIENTATION_SYMMETRIES], name_under[ORIENTATION_SYMMETRIES];
    Phase5FilterCell cells[PHASE5_FILTER_SLOTS]; // a hash table
    Lanes endings[PHASE5_FILTER_ENDINGS]; // each as a permutation of the pieces
} Phase5Filter;

// The pruning table of the 2x2x2 (the Pocket Cube), `2x2x2.table`, which holds every position.
//
// The corner at D, L and B is held still, so R, U and F are the only moves needed. A row is the
// permutation of the other seven corners, and a column is their twists.
#pragma once

#include "solver/coordinates/node.h"

enum {
    POCKET_ROWS = 5040,
    POCKET_COLUMNS = 729,
    POCKET_MOVE_COUNT = 9,
    MOVES_POCKET = 0070070070, // R, U and F
};

// Moves are indexed among the nine of MOVES_POCKET here.
typedef struct {
    uint16_t permutation_move_table[POCKET_ROWS][POCKET_MOVE_COUNT];
    uint16_t twist_move_table[POCKET_COLUMNS][POCKET_MOVE_COUNT];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[POCKET_ROWS][PACKED_ROW_BYTES(POCKET_COLUMNS)]; // the goal is the first cell
} PocketTable;

// Fills a zeroed PocketTable. Returns false with the error set if it cannot.
bool pocket_table_build(void *table, const Progress *progress, Error *error);
// Returns the cell of a 2x2x2. The cube's colours must be named after the faces of some way to hold
// it solved.
TableCell pocket_cell(const Cube *cube);

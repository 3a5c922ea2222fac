// The pruning table of phase 4, `orientation.table`. Phase 4 is the first phase of Kociemba's
// two-phase algorithm, on a 3x3x3 or on a 4x4x4 that has been reduced to one.
//
// The goal is every piece oriented, and the middle edges in the middle layer. A row is the edges'
// flips and where the middle four are (Kociemba's FlipUDSlice coordinate), as a class under the 16
// symmetries that keep the y axis. A column is the corners' twists.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/coordinates/symmetry_classes.h"

enum {
    ORIENTATION_ROWS = 64430,
    ORIENTATION_COLUMNS = 2187,
    ORIENTATION_SYMMETRIES = 16,
    EDGE_FLIPS = 2048,
    EDGE_STATES = 495 * EDGE_FLIPS,
    OUTER_MOVE_COUNT = 18,
};

// Moves are indexed among the 18 outer ones here, to keep a row's moves on few cache lines.
typedef struct {
    SymCoordinate classes[EDGE_STATES];
    SymCoordinate move_table[ORIENTATION_ROWS][OUTER_MOVE_COUNT];
    uint16_t stabiliser[ORIENTATION_ROWS]; // the symmetries that keep a row, as bits
    uint16_t twist_move_table[ORIENTATION_COLUMNS][OUTER_MOVE_COUNT];
    uint16_t twists_under[ORIENTATION_COLUMNS][ORIENTATION_SYMMETRIES];
    uint8_t outer_move_under[ORIENTATION_SYMMETRIES][MOVE_COUNT];
    uint8_t product[ORIENTATION_SYMMETRIES][ORIENTATION_SYMMETRIES];
    Symmetry symmetries[ORIENTATION_SYMMETRIES];
    TableCell goal;
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[ORIENTATION_ROWS][PACKED_ROW_BYTES(ORIENTATION_COLUMNS)];
} OrientationTable;

// Fills a zeroed OrientationTable. Returns false with the error set if it cannot.
bool orientation_table_build(void *table, const Progress *progress, Error *error);
// Returns the table's coordinates as the builder takes them. The table must outlive the result.
CoordinateSpace orientation_space(const OrientationTable *table);
// Returns a node with its cell and its symmetry set, from the pieces of a 3x3x3.
Node orientation_node(const OrientationTable *table, const Arrangement *corners,
                      const Arrangement *edges);

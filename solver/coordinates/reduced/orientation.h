// Phase 4, on the reduced cube: every piece oriented, and the middle edges in the middle layer.
// A row is the edges' flips and where the middle four are, under the 16 symmetries that keep the
// y axis. A column is the corners' twists.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/tables/classes.h"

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
    ClassEntry classes[EDGE_STATES];
    ClassEntry moved[ORIENTATION_ROWS][OUTER_MOVE_COUNT];
    uint16_t keeps_row[ORIENTATION_ROWS]; // symmetries, as bits
    uint16_t moved_twists[ORIENTATION_COLUMNS][OUTER_MOVE_COUNT];
    uint16_t twists_under[ORIENTATION_COLUMNS][ORIENTATION_SYMMETRIES];
    uint8_t outer_move_under[ORIENTATION_SYMMETRIES][MOVE_COUNT];
    uint8_t then[ORIENTATION_SYMMETRIES][ORIENTATION_SYMMETRIES];
    Symmetry symmetries[ORIENTATION_SYMMETRIES];
    Cell goal;
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[ORIENTATION_ROWS][PACKED_ROW_BYTES(ORIENTATION_COLUMNS)];
} OrientationTable;

bool orientation_table_build(void *table, const Progress *progress, Error *error);
DistanceSpace orientation_space(const OrientationTable *table);
// Its cell and its symmetry, from the pieces of a 3x3x3.
Node orientation_node(const OrientationTable *table, const Arrangement *corners,
                      const Arrangement *edges);

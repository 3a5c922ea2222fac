// Phase 5: the orders of the corners, of the U and D edges and of the middle edges. Two tables
// bound the distance, each for one order of eight together with the middle edges.
#pragma once

#include "solver/coordinates/node.h"

enum { DOMINO_ORDERS = 40320, DOMINO_MIDDLES = 24, DOMINO_MOVE_COUNT = 10 };
enum { DOMINO_CORNERS, DOMINO_EDGES, DOMINO_PARTS };

typedef struct {
    uint16_t order[DOMINO_PARTS];
    uint16_t middle;
} DominoState;

// Moves are indexed among the ten of MOVES_DOMINO here.
typedef struct {
    uint16_t moved[DOMINO_ORDERS][DOMINO_MOVE_COUNT];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[DOMINO_ORDERS][DOMINO_MIDDLES];
} DominoPart;

typedef struct {
    Lanes source[MOVE_COUNT]; // of each corner slot, and from lane 16 of each edge slot
    uint8_t move[DOMINO_MOVE_COUNT];
    uint8_t moved_middle[DOMINO_MIDDLES][DOMINO_MOVE_COUNT];
    DominoPart parts[DOMINO_PARTS];
} DominoTable;

bool domino_table_build(void *table, const Progress *progress, Error *error);
// The pieces of a 3x3x3, laid out as `source` expects.
Lanes domino_lanes(const Arrangement *corners, const Arrangement *edges);
// Writes a shortest solution that may follow `last_move`, and returns its length, or -1 if none
// is within `limit`. Adds its work to `nodes`.
int domino_solve(const DominoTable *table, DominoState state, int last_move, int limit,
                 uint8_t *moves, int64_t *nodes);

// The pruning tables and the search of phase 5, which is the second phase of Kociemba's algorithm.
// The tables' file is `orders.table`.
//
// The coordinates are three permutations: of the corners, of the U and D edges, and of the middle
// edges. One table for all three would be too large. So there are two, each for one permutation of
// eight together with the middle edges, and the greater of their distances is the lower bound.
#pragma once

#include "solver/coordinates/node.h"

enum { PERMUTATIONS_OF_8 = 40320, PERMUTATIONS_OF_4 = 24, PHASE5_MOVE_COUNT = 10 };
enum { PHASE5_CORNERS, PHASE5_EDGES, PHASE5_PARTS };
enum { PHASE5_EDGE_LANE = 16, PHASE5_MIDDLE_LANE = PHASE5_EDGE_LANE + 8 }; // the first of each

// The ranks of the three permutations.
typedef struct {
    uint16_t permutation[PHASE5_PARTS];
    uint16_t middle;
} Phase5State;

// One of the two pruning tables. Moves are indexed among the ten of MOVES_DOMINO here.
typedef struct {
    uint16_t move_table[PERMUTATIONS_OF_8][PHASE5_MOVE_COUNT];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[PERMUTATIONS_OF_8][PERMUTATIONS_OF_4];
} Phase5Part;

typedef struct {
    Lanes source[MOVE_COUNT]; // of each corner slot, and from lane 16 of each edge slot
    uint8_t move[PHASE5_MOVE_COUNT]; // the move number of each index
    uint8_t middle_move_table[PERMUTATIONS_OF_4][PHASE5_MOVE_COUNT];
    Phase5Part parts[PHASE5_PARTS];
} Phase5Table;

// Returns the state after the move that has this index among those of phase 5.
static inline Phase5State phase5_after(const Phase5Table *table, Phase5State state, int index)
{
    return (Phase5State){
        {table->parts[PHASE5_CORNERS].move_table[state.permutation[PHASE5_CORNERS]][index],
         table->parts[PHASE5_EDGES].move_table[state.permutation[PHASE5_EDGES]][index]},
        table->middle_move_table[state.middle][index]};
}

// Fills a zeroed Phase5Table. Returns false with the error set if it cannot.
bool phase5_table_build(void *table, const Progress *progress, Error *error);
// Returns the pieces of a 3x3x3, laid out as the table's `source` expects.
Lanes phase5_lanes(const Arrangement *corners, const Arrangement *edges);
// Searches by IDA* for a shortest solution of `usable` moves that may follow `last_move`. Writes it
// to `moves` and returns its length, or -1 if none is within `limit`. Adds the work to `nodes`.
int phase5_solve(const Phase5Table *table, MoveMask usable, Phase5State state, int last_move,
                 int limit, uint8_t *moves, int64_t *nodes);

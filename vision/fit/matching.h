// Cheapest ways to put one piece in each slot.
#pragma once

#include "common/puzzle/pieces.h"

typedef struct {
    double cost[ORBIT_SLOTS_MAX][ORBIT_SLOTS_MAX][3]; // slot, piece, twist
} PieceCosts;

typedef struct {
    double cost;
    Arrangement arrangement;
} Placing;

// Each piece takes its cheapest twist, whatever they add up to.
Placing matching_free(const PieceCosts *costs, const Orbit *orbit);
// For corners and edges: the twists add up to 0. Gives the best even and the best odd permutation.
// One that would cost `slack` or more above the free optimum is given as infinite.
void matching_legal(const PieceCosts *costs, const Orbit *orbit, double slack,
                    Placing by_parity[2]);
// The same for hubs, which only turn all together.
void matching_rigid(const PieceCosts *costs, const Orbit *orbit, int size, Placing by_parity[2]);

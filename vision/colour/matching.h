// Cheapest ways to put one piece in each slot.
#pragma once

#include "common/puzzle/pieces.h"

typedef struct {
    double cost[ORBIT_SLOTS_MAX][ORBIT_SLOTS_MAX][3]; // slot, piece, twist
} PieceCosts;

// Returns the total. Each piece takes its cheapest twist, whatever they add up to.
double matching_free(const PieceCosts *costs, const Orbit *orbit, Arrangement *arrangement);
// The same, but the twists add up to 0 as on a real cube. Twisting orbits have up to 8 slots here.
double matching_legal(const PieceCosts *costs, const Orbit *orbit, Arrangement *arrangement);

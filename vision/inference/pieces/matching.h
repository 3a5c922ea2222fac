// Minimum-cost matching of the pieces of one orbit to its slots.
#pragma once

#include "common/puzzle/pieces.h"

typedef struct {
    double cost[ORBIT_SLOTS_MAX][ORBIT_SLOTS_MAX][3]; // slot, piece, twist
} PieceCosts;

typedef struct {
    double cost;
    Arrangement arrangement;
} Assignment;

// Returns the cheapest assignment if each piece takes its cheapest twist, whatever the twists add
// up to.
Assignment matching_relaxed(const PieceCosts *costs, const Orbit *orbit);
// For corners and edges: fills `by_parity` with the cheapest even and odd permutations whose twists
// add up to 0. One that would cost `slack` or more above matching_relaxed is given an infinite
// cost.
void matching_legal(const PieceCosts *costs, const Orbit *orbit, double slack,
                    Assignment by_parity[2]);
// For the fixed centres, which only rotate all together: fills `by_parity` with the cheapest even
// and odd permutations.
void matching_rigid(const PieceCosts *costs, const Orbit *orbit, int size, Assignment by_parity[2]);

// The best few solutions of a search, for a caller that wants more than one.
#pragma once

#include "solver/search.h"

typedef struct {
    Solution solution;
    int cost;
} RankedSolution;

typedef struct {
    RankedSolution *entries; // cheapest first; the owner of the ranking allocates `room` of them
    int count, room;
} Ranking;

// Returns whether two solutions differ at most in the order of neighbouring turns about one axis.
bool solutions_are_alike(const Solution *one, const Solution *other);
// Adds a solution if it is among the cheapest, and none like it is there.
void ranking_add(Ranking *ranking, const Solution *solution, int cost);
// Returns the cost that a solution must be under to be added.
int ranking_threshold(const Ranking *ranking);

// Scrambles that reach a given state exactly.
#pragma once

#include "solver/search.h"

typedef struct {
    int count;
    Turn turns[SOLUTION_MAX + 2];
} Scramble;

// Returns the solution undone, after up to two rotations that put the colours as on `cube`.
Scramble scramble_from_solution(const Cube *cube, const Solution *solution);
// Returns a Domino's solution undone, which reaches the position held some way.
Scramble scramble_of_domino(const Solution *solution);

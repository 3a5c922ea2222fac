// Scrambles that reach a given state exactly.
#pragma once

#include "solver/search.h"

typedef struct {
    int count;
    Turn turns[SOLUTION_MAX + 2];
} Scramble;

// Returns the solution undone, after up to two rotations that put the colours as on `cube`.
Scramble scramble_from_solution(const Cube *cube, const Solution *solution);
// Returns a solution undone, which reaches the position held some way. It suits a Domino too.
Scramble scramble_undoing(const Solution *solution);

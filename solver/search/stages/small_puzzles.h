// The solvers of the 2x2x2 and the Domino. Each puzzle is one stage, whose pruning table holds the
// exact distance of every position, so every move that lowers the distance is on a shortest path.
#pragma once

#include "solver/search/ida_star.h"

// Passes to `on_solution` every shortest solution of the search's 2x2x2.
void pocket_solve(IdaSearch *ida);
// Returns a shortest solution of a Domino. `tables` must hold that Domino's table for the metric.
MovePath domino_shortest(const Tables *tables, const Domino *domino, Metric metric);

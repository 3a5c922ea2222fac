// Stage 3 (phases 4 and 5): solves a 3x3x3, or a reduced 4x4x4, by Kociemba's two-phase algorithm.
//
// IDA* lists the solutions of phase 4, and each gets a short search of phase 5 at once. The cube is
// searched on three axes, and so is its inverse, since a solution of the inverse, undone, solves
// the cube. The six searches differ, so one of them is likely to find a short solution early.
#pragma once

#include "solver/search/ida_star.h"

extern const StageRules STAGE3_RULES;

// Passes to `on_candidate` the six candidates of stage 3 for the cube that `prefix` leaves.
void stage3_add_candidates(IdaSearch *ida, const MovePath *prefix);
// Continues the candidate's present iteration for about this many nodes, with cost tables if the
// search has them. Once its iterations have grown long, passes to `on_candidate` its variants with
// one more pre-move.
void stage3_run(IdaSearch *ida, int64_t nodes);

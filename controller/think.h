// Points the solver at a rig's time instead of the number of moves.
#pragma once

#include "motion/plan/planner.h"
#include "solver/search.h"

typedef struct {
    const Planner *planner;
    Stance stance; // where the solution will start
} RigScore;

// Sets the costs and the score. `score` must outlive the search.
void think_for_rig(RigScore *score, SearchOptions *options);

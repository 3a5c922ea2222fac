// Points the solver at a rig's time instead of the number of moves.
#pragma once

#include "motion/plan/planner.h"
#include "solver/search.h"

typedef struct {
    const Planner *planner;
    RigState states[SOLUTION_MAX + 1]; // after each number of committed turns
    MoveCosts costs;
} RigScore;

// Learns the rig's move costs, and sets them and the score in `options`, for a search from this
// state. `score` and the planner must outlive the search.
void rig_score_attach(RigScore *score, const Planner *planner, const RigState *state,
                      SearchOptions *options);
// Sets a score that has learnt its costs in `options`, for another search from this state.
void rig_score_restart(RigScore *score, const RigState *state, SearchOptions *options);
// Returns how long to search before the first move: past that, waiting gains less than it costs.
int rig_score_think_ms(const Planner *planner, int speed_percent);

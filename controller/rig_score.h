// Points the solver at a rig's time instead of the number of moves.
#pragma once

#include "motion/plan/planner.h"
#include "solver/search.h"

typedef struct {
    const Planner *planner;
    RigState states[SOLUTION_MAX + 1]; // after each number of committed turns
    MoveCosts costs;
    const Tables *tables; // whose cost tables `costs` holds, if it has any
} RigScore;

// Learns the rig's move costs, and sets them and the score in `options`, for a search from this
// state. `score` and the planner must outlive the search.
void rig_score_attach(RigScore *score, const Planner *planner, const RigState *state,
                      SearchOptions *options);
// Returns whether cost tables would help the search for a cube of that size, beside these tables.
bool rig_score_uses_cost_tables(const Tables *tables, int size);
// Gives an attached score the cost tables of its rig, as tables_hold_costs does, for
// rig_score_release. Without them its searches count moves, and only rank by the rig's time.
bool rig_score_hold_tables(RigScore *score, const Tables *tables, const TableStore *store,
                           Error *error);
// Lets go of the cost tables, if the score holds any. It may also be zeroed.
void rig_score_release(RigScore *score);
// Sets a score that has learnt its costs in `options`, for another search from this state.
void rig_score_restart(RigScore *score, const RigState *state, SearchOptions *options);
// Returns how long to search before the first move: past that, waiting gains less than it costs.
int rig_score_think_ms(const Planner *planner, int speed_percent);

// Stage 1 of the 4x4x4 (phases 0 and 1): puts the centres on their axes, and separates the wings.
//
// The two phases are one IDA* search on the exact pruning table of the centres. That table ignores
// where the wings are, and few endings separate them. So the wings are tested by the wing-split
// filter, and again before the last two moves are made.
#pragma once

#include "solver/search/ida_star.h"

extern const StageRules STAGE1_RULES;

// Passes to `on_candidate` the candidates of stage 1 for the cube that `prefix` leaves.
void stage1_add_candidates(IdaSearch *ida, const MovePath *prefix);
// Splits the search's candidate into one for each of its first moves, and passes those to
// `on_candidate`. Between them they have all the work that the candidate has left.
void stage1_split_candidate(IdaSearch *ida);

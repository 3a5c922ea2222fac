// Stage 2 of the 4x4x4 (phases 2 and 3): pairs the wings and solves the centres, which reduces the
// cube to a 3x3x3.
//
// The two phases are one IDA* search. Its lower bound is the greater of two exact distances, from
// the pruning tables of the pairing and of the faces. The perimeter filters sharpen that bound.
#pragma once

#include "solver/search/ida_star.h"

extern const StageRules STAGE2_RULES;

// Passes to `on_candidate` a candidate of stage 2 for each axis on which `prefix` has solved stage
// 1. With `by_last_move`, only the axes count for which the prefix's last move was needed.
void stage2_add_candidates(IdaSearch *ida, const MovePath *prefix, bool by_last_move);

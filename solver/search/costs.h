// The costs of moves, by which the search ranks partial solutions. A callback scores the moves that
// a partial solution has, and each move that it still needs is estimated at a typical cost.
#pragma once

#include "solver/tables.h"

// The stages of the search, which candidate.h explains.
typedef enum {
    STAGE_SEPARATE, // stage 1: phases 0 and 1
    STAGE_REDUCE, // stage 2: phases 2 and 3
    STAGE_FINISH, // stage 3: phases 4 and 5
    STAGE_COUNT,
} StageKind;

// Returns the cost of a solution, or of its beginning. The first `committed` turns can no longer
// change, and need not be counted. Any thread may call the function.
typedef int64_t Score(void *context, const Turn *turns, int count, int committed);

typedef struct {
    int typical[STAGE_COUNT]; // the cost of one move in each stage
    int slack; // a candidate estimated at this much above the best may still score better
    int openings; // stage 1 may have this many candidates, each with its first moves scored
    MoveMask avoided_moves; // at most the turns of one face, and the wide turns of one axis
    // The search rotates the cube by this before it begins. The avoided moves, and the turns that
    // are scored, are those of the rotated cube.
    Symmetry frame;
    // The cost model of stage 3, which cost_model.h learns, and the score for each 1 of its costs.
    AxialCosts axial;
    double unit;
    const CostTables *tables; // of that model; if NULL, stage 3 counts moves like the others
} MoveCosts;

// Sets the costs so that every move costs 1.
void costs_count_moves(MoveCosts *costs);
// Sets `typical` and `slack` for a cube of this size, from the scores of a few dozen seeded
// sequences. The caller sets the other fields first.
void costs_learn(MoveCosts *costs, int size, Score *score, void *context);

// Returns the estimated cost of a stage's solution at this depth of its search.
static inline int costs_of_depth(const MoveCosts *costs, StageKind stage, int depth)
{
    return stage == STAGE_FINISH && costs->tables ? (int)(depth * costs->unit)
                                                  : depth * costs->typical[stage];
}

// Returns the greatest depth in a stage that `budget` might pay for, or -1 if it is negative.
static inline int costs_depth_within(const MoveCosts *costs, StageKind stage, int budget)
{
    if (budget < 0)
        return -1;
    return stage == STAGE_FINISH && costs->tables ? (int)(budget / costs->unit)
                                                  : budget / costs->typical[STAGE_FINISH];
}

// Returns the moves that are not to be avoided, as seen after an axis rotation.
static inline MoveMask costs_usable_moves(const MoveCosts *costs, int axis_rotation)
{
    return MOVES_ALL & ~(costs->avoided_moves >> 9 * axis_rotation |
                         costs->avoided_moves << (MOVE_COUNT - 9 * axis_rotation));
}

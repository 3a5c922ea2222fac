// The costs of moves, by which the search ranks partial solutions. A callback scores the moves that
// a partial solution has, and each move that it still needs is estimated at a typical cost.
#pragma once

#include "solver/search/path.h"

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
} MoveCosts;

// Sets the costs so that every move costs 1.
void costs_count_moves(MoveCosts *costs);
// Sets `typical` and `slack` for a cube of this size, from the scores of a few dozen seeded
// sequences. The caller sets the other fields first.
void costs_learn(MoveCosts *costs, int size, Score *score, void *context);

// Returns the most moves of stage 3 that `budget` might pay for, or -1 if the budget is negative.
static inline int costs_finishing_moves(const MoveCosts *costs, int budget)
{
    return budget < 0 ? -1 : budget / costs->typical[STAGE_FINISH];
}

// Returns the moves that are not to be avoided, as seen after an axis rotation.
static inline MoveMask costs_usable_moves(const MoveCosts *costs, int axis_rotation)
{
    return MOVES_ALL & ~(costs->avoided_moves >> 9 * axis_rotation |
                         costs->avoided_moves << (MOVE_COUNT - 9 * axis_rotation));
}

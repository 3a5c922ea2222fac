// A path: a solution, or its beginning, in the solver's move numbers.
#pragma once

#include "solver/coordinates/move_set.h"

enum { SOLUTION_MAX = 80 };

typedef struct {
    int length;
    uint8_t moves[SOLUTION_MAX];
} MovePath;

// Returns whether `prefix` is the beginning of `path`, or all of it.
bool path_begins_with(const MovePath *path, const MovePath *prefix);
// Returns the path's last move as seen after an axis rotation, or MOVE_NONE if the path is empty.
int path_last_move(const MovePath *path, int axis_rotation);
// Writes the path as turns, and returns how many. Stages meet without looking at each other's
// moves, so turns of the same layers are merged or cancelled here, but not the first `fixed` turns.
int path_to_turns(const MovePath *path, int fixed, Turn turns[SOLUTION_MAX]);

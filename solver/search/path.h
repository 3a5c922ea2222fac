// A solution, or its beginning, in the solver's own moves.
#pragma once

#include "solver/coordinates/move_set.h"

enum { SOLUTION_MAX = 80 };

typedef enum {
    STAGE_SEPARATE, // phases 0 and 1
    STAGE_REDUCE, // phases 2 and 3
    STAGE_FINISH, // phases 4 and 5
    STAGE_COUNT,
} StageKind;

typedef struct {
    int length;
    uint8_t moves[SOLUTION_MAX];
} Path;

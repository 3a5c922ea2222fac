// Splits any solution into Tsai's six phases.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/cube.h"

enum { PHASE_COUNT = 6 };

// A phase ends with the move from which on its goal holds to the end. The first phase whose goal
// does not hold at the end gets all the moves that are left.
typedef struct {
    int first, count; // its moves
    bool reached;
    char goal[160]; // in words, with the faces as they lay before the first move
    Cube after;
} Phase;

bool explain_moves(const Cube *cube, const Moves *moves, Phase phases[PHASE_COUNT], Error *error);

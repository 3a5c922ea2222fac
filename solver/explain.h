// The splitting of any solution of a 4x4x4 into Tsai's six phases.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/cube.h"

enum { PHASE_COUNT = 6 };

// A phase ends with the move from which on its goal holds to the end. The first phase whose goal
// does not hold at the end gets all the moves that are left.
typedef struct {
    int first, count; // the phase's moves, within the solution
    bool reached;
    char goal[160]; // in words, with the faces as they lay before the first move
    Cube after;
} Phase;

// Writes which of the moves belong to each phase. Returns false with the error set unless the cube
// is a legal 4x4x4.
bool explain_moves(const Cube *cube, const Moves *moves, Phase phases[PHASE_COUNT], Error *error);

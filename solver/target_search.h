// Solving a 4x4x4 to a target whose centres are mixed. A search cannot do that by itself, since it
// only brings each centre to its face. So one search leads from the target back to a cube with
// plain centres, and another from the given cube to that one.
#pragma once

#include "solver/search.h"

// Finds a solution of a cube, or returns false with the error set.
typedef bool CubeSolver(void *context, const Cube *cube, Solution *solution, Error *error);

// Writes moves that make the cube into the target, held any way, after checking them on the
// stickers. Calls `solve` up to twice. Returns false with the error set if that fails.
bool target_search(const Cube *cube, const Cube *target, CubeSolver *solve, void *context,
                   Solution *solution, Error *error);

// The option --target: the position to end at, in place of the solved one.
#pragma once

#include "app/commands/solving/position.h"
#include "common/puzzle/legality.h"

// A request's target, which is a pattern, a position or neither.
typedef struct {
    const char *pattern; // its name, or NULL. It fits each size of cube that has such a pattern
    Position position; // its puzzle is PUZZLE_UNSAID if there is none
    ColourNames names; // of the position's colours, as they were written
    const char *order; // of the faces in the request's states
} Target;

extern const Parameter PARAMETER_TARGET;

// Reads the request's target, which borrows the request's texts.
bool target_read(const json_t *parameters, Target *target, Error *error);
// Gives the cube at which one of that size must end, or a cube of size 0 without a target. `state`
// is the text of the cube to start from, or NULL. If that has the target's six symbols, each means
// the same colour in both.
bool target_cube(const Target *target, int size, const char *state, Cube *cube, Error *error);
// Gives a cube's position its target, as target_cube does. Renames a Domino's pieces, so that
// solving it leads to the target.
bool target_apply(const Target *target, const char *state, Position *position, Error *error);

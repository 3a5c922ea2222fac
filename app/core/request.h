// Parameters that several commands share, and how they are read.
#pragma once

#include "app/commands/command.h"
#include "common/base/maths/random.h"
#include "common/puzzle/cube.h"
#include "common/puzzle/text/names.h"
#include "common/rig/rig.h"
#include "solver/search.h"

extern const Parameter PARAMETER_STATE, PARAMETER_SCRAMBLE, PARAMETER_ORDER, PARAMETER_LOWERCASE,
    PARAMETER_PUZZLE, PARAMETER_TIME, PARAMETER_THREADS, PARAMETER_RIG;

// NULL if it was not given.
const char *request_text(const json_t *parameters, const char *name);
// Whether a choice was given as this one.
bool request_chose(const json_t *parameters, const char *name, const char *choice);
bool request_flag(const json_t *parameters, const char *name);
// From --seed, else from the kernel.
Random request_random(const json_t *parameters);
json_int_t request_integer(const json_t *parameters, const char *name, json_int_t fallback);

// Fails if more than one of the named parameters is given, or none when one is `needed`.
bool request_one_of(const json_t *parameters, const char *const *names, bool needed, Error *error);
// From --puzzle, else from a label or a link in the moves, else PUZZLE_UNSAID.
bool request_puzzle(const json_t *parameters, Puzzle *puzzle, Error *error);
// The same where only a cube will do. The size is 0 if none is named.
bool request_size(const json_t *parameters, int *size, Error *error);
bool request_moves(const json_t *parameters, const char *name, int size, Moves *moves,
                   Error *error);
// From the state or the scramble, one of which must be there. With a size of 0 a state gives it.
bool request_cube(const json_t *parameters, int size, Cube *cube, Error *error);
// quad unless another is given. With a size of 0 it is for its own puzzle.
bool request_rig(const json_t *parameters, int size, Rig *rig, Error *error);
SearchOptions request_search(const json_t *parameters);

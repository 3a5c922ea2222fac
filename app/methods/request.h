// Parameters that several commands share, and how they are read.
#pragma once

#include "app/methods/method.h"
#include "common/base/random.h"
#include "common/puzzle/cube.h"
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
// The number of layers of the puzzle, or 0 with the error set.
int request_size(const json_t *parameters, Error *error);
bool request_moves(const json_t *parameters, const char *name, int size, Moves *moves,
                   Error *error);
// From the state or the scramble, one of which must be there.
bool request_cube(const json_t *parameters, int size, Cube *cube, Error *error);
// quad unless another is given.
bool request_rig(const json_t *parameters, Rig *rig, Error *error);
SearchOptions request_search(const json_t *parameters);

// Reads values from a request's parameters, a JSON object that has passed command_check.
#pragma once

#include "common/base/maths/random.h"
#include "common/puzzle/cube.h"
#include "common/puzzle/text/names.h"
#include "common/rig/rig.h"
#include "solver/search.h"

#include <jansson.h>

// Returns a text, which stays the request's, or NULL if it was not given.
const char *request_text(const json_t *parameters, const char *name);
// Returns whether a choice was given as this one, in any case.
bool request_chose(const json_t *parameters, const char *name, const char *choice);
// Returns whether a flag is set.
bool request_flag(const json_t *parameters, const char *name);
// Returns an integer, or the fallback if it was not given.
json_int_t request_integer(const json_t *parameters, const char *name, json_int_t fallback);
// Returns random numbers that follow from --seed, or else come from the kernel.
Random request_random(const json_t *parameters);

// Fails if more than one of the named parameters is given, or none when one is `needed`.
bool request_one_of(const json_t *parameters, const char *const *names, bool needed, Error *error);
// Gives the puzzle that --puzzle names, else a label or a link in the moves, else PUZZLE_UNSAID.
bool request_puzzle(const json_t *parameters, Puzzle *puzzle, Error *error);
// Gives the size of the cube that request_puzzle would, or 0 if none is named. Refuses the Domino.
bool request_size(const json_t *parameters, int *size, Error *error);
// Parses the named parameter as moves on a cube of this size. Fails if it is missing.
bool request_moves(const json_t *parameters, const char *name, int size, Moves *moves,
                   Error *error);
// Gives the cube of the state or the scramble, one of which must be there. With a size of 0 a state
// sets the size.
bool request_cube(const json_t *parameters, int size, Cube *cube, Error *error);
// Returns the name or the path of the rig: quad, unless --rig gives another.
const char *request_rig_source(const json_t *parameters);
// Loads that rig, with no calibration. With a size of 0 it is for its own puzzle.
bool request_rig(const json_t *parameters, int size, Rig *rig, Error *error);
// Loads that rig as rig_parse_unfinished does, for its own puzzle.
bool request_unfinished_rig(const json_t *parameters, Rig *rig, Error *lack, Error *error);
// Returns the search's time and threads, or their defaults.
SearchOptions request_search(const json_t *parameters);

// The option --target: the position to end at, in place of the solved one.
#pragma once

#include "app/commands/command.h"

extern const Parameter PARAMETER_TARGET;

// Returns whether a target's text is meant as the name of a pattern, and so has no size of its own.
bool target_is_pattern(const char *text);
// Reads the request's target for a cube of that size, or of any size if that is 0. Without a target
// it gives a cube of size 0. `state` is the text of the cube to start from, or NULL. If that has
// the same six symbols, each means the same colour in both.
bool target_read(const json_t *parameters, int size, const char *state, Cube *target, Error *error);

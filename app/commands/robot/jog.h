// What the command line needs to know of the command `jog`.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// Returns whether a request to jog says what is to move. If not, the keyboard will.
bool jog_names_a_motion(const json_t *parameters);

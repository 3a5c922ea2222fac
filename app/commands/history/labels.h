// The label and the note that a person gives an attempt.
#pragma once

#include "app/commands/command.h"

extern const Parameter PARAMETER_LABEL, PARAMETER_NOTE;

// Returns a new reference to an object with whichever of `label` and `note` the request has, or
// NULL if one is too long or no text. Each is made one line, with no spaces at its ends.
json_t *labels_read(const json_t *parameters, Error *error);

// The check of an attempt's evidence, which the commands `replay` and `verify` share.
#pragma once

#include "common/base/error.h"

#include <jansson.h>

// Returns whether the evidence in a folder bears out its attempt. Once the checks have run,
// `result` is a new reference to their outcome, also if they failed.
bool replay_check_folder(const char *folder, json_t **result, Error *error);

// The names by which users choose a twin's flaws.
#pragma once

#include "common/base/error.h"

// Reads "all", or names parted by commas or spaces, into a bit for each Flaw. Fails at an unknown
// name, or if there is none.
bool flaw_names_parse(const char *list, unsigned *flaws, Error *error);

// The names and types that a calibration file may hold.
#pragma once

#include "common/base/error.h"
#include "common/rig/rig.h"

#include <jansson.h>

// Fails at the first unknown, repeated or missing name, or value of a wrong type. A name that is
// right but for its case, spaces, hyphens or underscores is corrected in `file`.
bool schema_check(json_t *file, Error *error);
// Version 1 does not list its rig's cameras. This checks and corrects their names by `rig`.
bool schema_check_cameras(json_t *file, const Rig *rig, Error *error);

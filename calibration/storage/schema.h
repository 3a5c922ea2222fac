// The format of a calibration file: the names and types that it may hold.
#pragma once

#include "common/base/error.h"
#include "common/rig/cameras/camera_settings.h"

#include <jansson.h>

// A file holds results, and from version 2 on it says which rig they are for. The history and
// evidence hold the results alone.
enum { CALIBRATION_VERSION = 2 };

// Fails at the first unknown, repeated or missing name, or value of a wrong type. A name that is
// right but for its case, spaces, hyphens or underscores is corrected in `file`.
bool schema_check(json_t *file, Error *error);
// Checks and corrects the names of a file's cameras as schema_check does, by those of a rig. This
// is for files of version 1, which do not list their rig's cameras.
bool schema_check_cameras(json_t *file, const RigCameras *cameras, Error *error);

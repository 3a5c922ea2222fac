// The work of `calibrate --adopt`, with which the user says which calibration file is the rig's.
#pragma once

#include "calibration/storage/store/store.h"
#include "common/rig/rig.h"

// Returns a new reference to the results in the folder's file of that name, or NULL if they cannot
// be for `rig`. The name "none" gives empty results to a rig that has no file.
json_t *adopt_read(const CalibrationStore *store, const Rig *rig, const char *name, Error *error);
// Ends an adoption whose results have been saved. If the file was of version 1, it is set aside, so
// that it is no longer offered to other rigs.
bool adopt_finish(const CalibrationStore *store, const char *name, Error *error);

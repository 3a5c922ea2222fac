// Finds a rig's own calibration among those in the state folder.
#pragma once

#include "calibration/storage/store/store.h"
#include "common/rig/rig.h"

// Opens the store at the rig's file, and migrates a file of version 1. `rig` is as `rig_text`
// describes it; `file` and `twin` are as for rig_identity_describe. Sets `results` to a new
// reference, or to NULL if the rig has no calibration. Call store_close whether or not it succeeds.
bool find_calibration(CalibrationStore *store, const Rig *rig, const char *rig_text,
                      const char *file, const json_t *twin, json_t **results, Error *error);

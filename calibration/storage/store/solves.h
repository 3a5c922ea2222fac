// The file beside a calibration that holds what confirmed solves have taught its cameras. It is
// apart, so that a solve changes neither the calibration nor the history's copy of it.
#pragma once

#include "calibration/storage/calibrated_rig.h"
#include "calibration/storage/store/store.h"

// Gives each camera the examples that the file has for it, unless the camera has been taught anew
// since, and fits the views again. It is no failure if there is no file.
bool solves_load(const CalibrationStore *store, CalibratedRig *calibrated, Error *error);
// Replaces the file atomically with the cameras' examples from solves.
bool solves_save(const CalibrationStore *store, const CalibratedRig *calibrated, Error *error);
// Removes the file, if there is one.
bool solves_remove(const CalibrationStore *store, Error *error);

// The findings of a calibration: each step's report, and when it was made. They are an object with
// a member for each step, and are saved with the results.
#pragma once

#include "calibration/storage/calibrated_rig.h"

// Returns a new object with the findings of the steps whose results are in force on the rig, or
// NULL if memory ran out. `results` may be NULL. A step of a calibration that has no findings, such
// as one of version 1, gets an empty report.
json_t *findings_in_force(const json_t *results, const CalibratedRig *calibrated);
// Makes a copy of the report the step's findings, as of now.
void findings_set(json_t *findings, const char *step, const json_t *report);

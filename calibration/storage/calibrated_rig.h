// A rig with its calibration applied, and a calibration's results as JSON.
// docs/reference/calibration-file.md has the format.
#pragma once

#include "common/rig/rig.h"
#include "vision/robot/vision_calibration.h"

#include <jansson.h>

typedef struct {
    Rig nominal; // as the rig file alone describes it
    Rig rig; // with the calibration applied
    VisionCalibration vision_calibration;
    Error notice; // names the results that no longer apply; its kind is ERROR_NONE if all do
} CalibratedRig;

// Reads a rig file's text, and applies a calibration's results to it. `results` may be NULL, and
// `size` 0 for the rig's own puzzle. Fails if either is faulty, or if they do not fit together.
bool calibrated_rig_parse(const char *rig_text, const char *rig_name, int size,
                          const json_t *results, CalibratedRig *calibrated, Error *error);
// Returns a new reference to the results: all that sets the calibrated rig apart from the nominal
// one. Returns NULL if memory ran out.
json_t *calibrated_rig_to_json(const CalibratedRig *calibrated, bool with_motors);
// Returns whether each of one motor's saved changes was made from the value that `wiring` has.
bool calibrated_rig_started_from(const json_t *changes, const Wiring *wiring, int joint);

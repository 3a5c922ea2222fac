// Calibration's results as JSON, which is laid over the rig file. docs/guides/calibration.md has the
// format.
#pragma once

#include "vision/calibrated/optics.h"

#include <jansson.h>
#include <limits.h>

// A rig as its file and its calibration together describe it.
typedef struct {
    Rig nominal; // by the file alone
    Rig rig;
    Optics optics;
    Error notice; // of results that no longer apply; its kind is ERROR_NONE if all do
} CalibratedRig;

// `saved` may be NULL, and `size` 0 for that of the rig's own puzzle.
bool calibrated_rig_parse(const char *rig_text, const char *rig_name, int size, const json_t *saved,
               CalibratedRig *fitted, Error *error);
// All that sets the fitted rig apart from the drawn one. NULL if memory ran out.
json_t *calibrated_rig_to_json(const CalibratedRig *fitted, bool with_motors);

typedef struct {
    char text[PATH_MAX];
} PlotPath;

// Returns the path of the colours' plot that goes with a calibration file.
PlotPath calibration_file_plot_path(const char *path);

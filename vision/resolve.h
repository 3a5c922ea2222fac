// From readings to the most likely legal cube.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/readings.h"

// What a scan must meet. Calibration may fill it.
typedef struct {
    double least_confidence;
    int most_overruled; // stickers that look like another colour than their piece needs
} VisionTuning;

typedef struct {
    Cube cube; // its colours are named after the faces of the usual cube that they look most like
    double confidence; // the chance of this cube rather than the next most likely legal one
} Scan;

VisionTuning vision_tuning_default(void);
// Refuses a scan that is too unsure, and names the stickers in doubt.
bool resolve_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan, Error *error);

// The quick way to a cube: each reading against the six colours that were learnt for its place.
#pragma once

#include "vision/robot/observations.h"

typedef enum {
    KNOWN_SURE, // one legal cube explains every reading, far better than any rival does
    KNOWN_MISBUILT, // a cube with a mistake, such as a twisted corner, explains every reading
    KNOWN_UNSURE,
} KnownResult;

// Fills the scan with the likeliest legal cube, and `drift` as observations_resolve does. The error is
// set only for a misbuilt cube, and names the mistake.
KnownResult known_colours_resolve(const Observations *sightings, Scan *scan, double *drift,
                                  Error *error);

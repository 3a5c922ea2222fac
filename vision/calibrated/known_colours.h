// The quick way to a cube: each reading against the six colours that were learnt for its place.
#pragma once

#include "vision/calibrated/sightings.h"

// False unless one legal cube explains every reading, far better than any other does.
bool known_colours_resolve(const Sightings *sightings, Scan *scan, double *drift);

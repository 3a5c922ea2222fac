// Where in a robot's picture the stickers are sampled, for showing that to a person.
#pragma once

#include "vision/robot/observations.h"
#include "vision/view/patch.h"

// Fills a patch for each place in the rig's frame. It is empty if the camera does not see the
// place, or if no grid is found. The observations must have been given this picture, and resolved.
// `stickers` is as for observations_add.
void sampled_places_find(const Observations *observations, int camera, const Picture *picture,
                         const int *stickers, Patch patches[STICKERS_MAX]);

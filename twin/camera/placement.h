// Where a camera of the twin and its lamp stand. Both are a little off, at random, as on a real
// rig.
#pragma once

#include "common/base/maths/random.h"
#include "common/rig/rig.h"
#include "twin/render/canvas.h"

// Returns the viewpoint of a camera that is mounted about as its settings say, for a cube of this
// size. Of the set of flaws, FLAW_TILT matters.
Viewpoint placement_choose_viewpoint(const RigCamera *settings, int size, unsigned flaws,
                                     Random *random);
// Fills `light` with the factor by which the lamp lights each pixel of the camera, row by row. Of
// the set of flaws, FLAW_LIGHT matters.
void placement_choose_light(const RigCamera *settings, unsigned flaws, Random *random,
                            FloatRgb *light);

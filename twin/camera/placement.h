// Where a camera of the twin and its lamp stand. Both are a little off, at random, as on a real
// rig.
#pragma once

#include "common/base/maths/random.h"
#include "common/rig/rig.h"
#include "twin/camera_mishap.h"
#include "twin/render/canvas.h"

// Returns the viewpoint of one of a rig's cameras, mounted about as its settings say. Of the set of
// flaws, FLAW_TILT matters.
Viewpoint placement_choose_viewpoint(const Rig *rig, const RigCamera *settings, unsigned flaws,
                                     Random *random);
// Returns a camera's viewpoint after the knock in a mishap.
Viewpoint placement_knock(Viewpoint view, const RigCamera *settings, const CameraMishap *mishap);
// Fills `light` with the factor by which the lamp lights each pixel of the camera, row by row. Of
// the set of flaws, FLAW_LIGHT matters.
void placement_choose_light(const RigCamera *settings, unsigned flaws, Random *random,
                            FloatRgb *light);

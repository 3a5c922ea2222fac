// The clutter behind the cube in a realistic picture: windows, beams, gears and coloured parts.
#pragma once

#include "common/base/maths/random.h"
#include "twin/camera/realistic/surface.h"
#include "twin/render/lens.h"

enum { BACKDROP_SIDE = 448 };

// A flat picture that stands far behind the cube, and is larger than the camera's view.
typedef struct {
    Viewpoint view; // from which it was painted, with its own focal length
    struct {
        uint8_t material, light;
    } at[BACKDROP_SIDE][BACKDROP_SIDE];
} Backdrop;

// Paints a random backdrop for a camera.
void backdrop_paint(Backdrop *backdrop, const Lens *lens, Random *random);
// Returns what is seen of the backdrop in a direction, in a share of its light from 0 to 1.
Surface backdrop_surface(const Backdrop *backdrop, Vector3 direction, double light);

// A camera with barrel distortion and vignetting: the ray of each pixel, and the pixels that a box
// can cover.
#pragma once

#include "twin/render/canvas.h"

typedef struct {
    Viewpoint view;
    int width, height;
    // A pinhole camera would show what is at the middle of a long side of the picture farther out,
    // by this share. It is not negative.
    double barrel;
} Lens;

// The pixels from `low` to just before `high`. Index 0 is for columns, and 1 for rows.
typedef struct {
    int low[2], high[2];
} PixelBounds;

// Returns the share of the light that reaches a pixel. A lens that bends more also darkens the
// picture's corners more.
double lens_transmission(const Lens *lens, int x, int y);
// Returns the direction in which a pixel looks. It is not of unit length.
Vector3 lens_direction(const Lens *lens, int x, int y);
// Returns bounds that hold every pixel in which a box can show.
PixelBounds lens_bounds(const Lens *lens, const Box *box);

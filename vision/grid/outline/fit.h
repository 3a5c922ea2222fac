// The fit of a rough grid to the borders of its cells, and how much the result looks like a face.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

typedef struct {
    double score; // the mean of its visible stickers, up to 0.8; 0 if it is no face of this size
    bool is_plain_square; // it has no score only because nothing divides it into stickers
} FittedOutline;

// Moves the grid of a face of this size onto the borders that the picture shows, and judges it. The
// grid may be off by about a third of the pitch. `hidden` has a bit for each covered cell, row by
// row.
FittedOutline outline_fit_grid(const Picture *picture, Grid *grid, int size, unsigned hidden);

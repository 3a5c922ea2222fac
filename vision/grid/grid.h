// Where a face's stickers are in a picture.
#pragma once

#include "common/picture/picture.h"

// A homography from (column, row) to pixels. Rows run down the picture, within 45 degrees.
typedef struct {
    double h[8];
} Grid;

typedef struct {
    double x, y;
} Spot;

// Some stickers may be hidden or washed out, as long as each row and column shows one.
bool grid_find(const Picture *picture, int size, Grid *grid, Error *error);
Spot grid_spot(const Grid *grid, double column, double row);
// The colour of a sticker's middle, leaving out glare and logos that cover under half of that.
void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3]);

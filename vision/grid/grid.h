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

// Three in four of the `visible` stickers must be found, and one in each row and column.
bool grid_find(const Picture *picture, int size, int visible, Grid *grid, Error *error);
Spot grid_spot(const Grid *grid, double column, double row);
// The colour of a sticker's middle, leaving out glare and logos that cover under half of that.
void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3]);

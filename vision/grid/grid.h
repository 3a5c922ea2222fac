// Where a face's stickers are in a picture.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"

// For a grid that is known, and not found by the stickers' edges.
static const double GRID_USUAL_FILL = 0.6;

typedef struct {
    double h[8]; // a homography from (column, row) to pixels
    double fill; // the side of a sticker's even part, over the pitch
} Grid;

typedef struct {
    double x, y;
} Point2;

// The best face of each size in a picture. Rows run down the picture, within 45 degrees.
typedef struct {
    Grid grid[SIZE_LARGEST + 1];
    double merit[SIZE_LARGEST + 1]; // 0 if there is none; comparable between sizes and pictures
} Grids;

bool grid_find_any(const Picture *picture, Grids *grids, Error *error);
// For a face of a known size. `hidden` has a bit for each sticker that is, row by row.
bool grid_find(const Picture *picture, int size, unsigned hidden, Grid *grid, Error *error);

// The one that takes these columns and rows, four to sixteen, nearest to those pixels.
bool grid_fit(const Point2 *places, const Point2 *pixels, int count, Grid *grid);
Point2 grid_project(const Grid *grid, double column, double row);
// The pixel there, or the nearest at the picture's border.
const uint8_t *grid_pixel(const Grid *grid, const Picture *picture, double column, double row);
// The side of the square that is sampled, over the pitch.
double grid_sample_width(const Grid *grid);
// The colour of a sticker's middle, leaving out glare and logos that cover under half of that.
void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3]);

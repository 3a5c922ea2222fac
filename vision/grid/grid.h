// Grid finding: where the stickers of one face are in a picture.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"
#include "vision/grid/homography.h"
#include "vision/grid/sample.h"

// The best face of each size in a picture. Rows run down the picture, within 45 degrees.
typedef struct {
    Grid grid[SIZE_LARGEST + 1];
    double merit[SIZE_LARGEST + 1]; // a score, comparable between sizes and pictures; 0 if none
} Grids;

// Fills `grids` with the best face of each size. Finding no face is no failure, and leaves the
// merits 0. Returns false only if the picture cannot be processed.
bool grid_find_any(const Picture *picture, Grids *grids, Error *error);
// Finds the grid of a face of a known size. `hidden` has a bit for each sticker that is covered,
// row by row. Returns false if there is no such face.
bool grid_find(const Picture *picture, int size, unsigned hidden, Grid *grid, Error *error);

// Checks that a grid which a person has placed lies on a cube's stickers.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"
#include "vision/grid/homography.h"

// The grids of faces that lie next to each other in a picture.
typedef struct {
    const Picture *picture;
    int size; // of the cube
    int count;
    Grid grids[FACE_COUNT];
    unsigned shown[FACE_COUNT]; // for each grid: a bit for each cell that no finger hides
} CheckedGrids;

// Returns whether most cells on the grids' rims have something like a sticker: an even middle, with
// an edge where the face ends. Clutter can pass for that, so it also returns false if the grids
// would fit better one cell away.
bool grid_check_is_on_stickers(const CheckedGrids *checked);
// Returns by how many columns or rows, whichever is more, a pixel is from a column and row nearby.
double grid_check_cells_apart(const Grid *grid, Point2 place, Point2 pixel);

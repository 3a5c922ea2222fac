// Checks that a grid which a person has placed lies on a cube's stickers.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

// Returns whether a cell, counted row by row, is on the rim of a face of that size.
bool grid_check_is_rim(int size, int cell);
// Returns whether the picture has something like a sticker at a cell of the rim: an even middle,
// with an edge where the face ends. Stickers of one colour may have no seam between them.
bool grid_check_is_on_sticker(const Grid *grid, const Picture *picture, int size, int cell);

// Checks that a grid which a person has placed lies on a cube's stickers.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

// Returns whether the picture has something like a sticker at a column and row of the grid: an even
// middle, with an edge on each side.
bool grid_check_is_on_sticker(const Grid *grid, const Picture *picture, int column, int row);

// Checks that a grid which a person has placed lies on a cube's stickers.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

// Returns whether the picture has something like a sticker at a cell on the rim of a face: an even
// middle, with an edge where the face ends. Stickers of one colour may have no seam between them.
// Cells are counted row by row.
bool grid_check_is_on_sticker(const Grid *grid, const Picture *picture, int size, int cell);

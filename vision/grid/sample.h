// Sampling of a sticker's colour from a picture whose grid is known.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

// Returns the picture's pixel at a column and row, or the nearest one at the picture's border.
const uint8_t *grid_pixel(const Grid *grid, const Picture *picture, double column, double row);
// Returns whether the middles of all stickers of a face of this size are in the picture.
bool grid_is_inside(const Grid *grid, const Picture *picture, int size);
// Returns the side of the square that is sampled, as a share of the pitch.
double grid_sample_width(const Grid *grid);
// Fills `rgb` with the colour of a sticker's middle. Glare and logos that cover under half of the
// sampled square are left out.
void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3]);
// Works as grid_sample does, on a face of this size whose fingers are not known. If something lies
// over a sticker from outside the face, it samples the part of the sticker that is left.
void grid_sample_past_fingers(const Grid *grid, const Picture *picture, int size, int place,
                              float rgb[3]);

// Sampling of a sticker's colour from a picture whose grid is known.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

// Returns the whole number from 0 to `count` - 1 that is nearest to the value.
static inline int sample_nearest_index(double value, int count)
{
    return value >= count - 1 ? count - 1 : value > 0 ? (int)(value + 0.5) : 0;
}

// Returns the picture's pixel at a point, or the nearest one at the picture's border.
static inline const uint8_t *sample_nearest_pixel(const Picture *picture, Point2 point)
{
    return picture_at(picture, sample_nearest_index(point.x, picture->width),
                      sample_nearest_index(point.y, picture->height));
}

// Returns the picture's pixel that is nearest to a column and row.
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

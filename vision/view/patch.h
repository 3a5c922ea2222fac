// A patch: the points of a fixed camera's picture that show one sticker.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

enum { PATCH_POINTS = 48, PATCH_SCALE = 4096 };

// A point is in PATCH_SCALEths of the picture's width and height, so it suits any resolution.
typedef struct {
    uint16_t x, y;
} PatchPoint;

typedef struct {
    int count; // 0 if the sticker is not seen
    PatchPoint points[PATCH_POINTS];
    float area; // of all the sticker's visible pixels, as a share of the picture
} Patch;

// Adds the point at these shares of the picture's width and height, unless the patch is full or the
// point is outside the picture.
void patch_add(Patch *patch, Point2 share);
// Returns the patch of a column and row of a grid, in pictures of this width and height.
Patch patch_from_grid(const Grid *grid, int column, int row, int width, int height);
// Returns the mean of the patch's points, as shares of the picture's width and height.
Point2 patch_middle(const Patch *patch);
// Returns the three bytes of the picture's pixel at a point.
const uint8_t *patch_pixel(PatchPoint point, const Picture *picture);
// Fills `rgb` with the patch's reading: the mean of the half of its points that are nearest to
// their median colour. The patch must have points.
void patch_sample(const Patch *patch, const Picture *picture, uint8_t rgb[3]);

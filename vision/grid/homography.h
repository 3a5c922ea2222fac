// A face's grid as a homography: the perspective map from columns and rows of stickers to pixels.
#pragma once

#include <math.h>
#include <stdbool.h>

// The fill of a grid that was not measured from the stickers' edges.
static const double GRID_USUAL_FILL = 0.6;

typedef struct {
    double h[8]; // a homography from (column, row) to pixels
    double fill; // the side of a sticker's even part, over the pitch (the spacing of stickers)
} Grid;

typedef struct {
    double x, y;
} Point2;

// Fits the grid that maps `places` (columns and rows) nearest to `pixels`. `count` is 4 to 16.
// Returns false if the points do not determine a grid.
bool grid_fit(const Point2 *places, const Point2 *pixels, int count, Grid *grid);
// Returns the position in pixels of a column and row. Whole numbers are the stickers' middles.
Point2 grid_project(const Grid *grid, double column, double row);

// Returns the step in pixels from one sticker to the next at a column and row, in the direction
// that `across` and `down` give.
Point2 grid_step(const Grid *grid, double column, double row, double across, double down);
// Returns the pitch in pixels at a column and row: the side of a square as large as a cell there.
double grid_pitch(const Grid *grid, double column, double row);
// Returns the angle between the line of sight and the front of a face of this size.
double grid_slant_degrees(const Grid *grid, int size);
// Returns whether a face of this size is seen so much from the side that its neighbours show too.
bool grid_is_oblique(const Grid *grid, int size);
// Returns whether a face of this size tapers more than any does that is seen from the front.
bool grid_is_warped(const Grid *grid, int size);
// Returns whether a pixel is within `reach` cells of the middle of a face of this size, both in
// columns and in rows.
bool grid_reaches(const Grid *grid, int size, Point2 pixel, double reach);
// Returns the grid of the same face, numbered so that its rows run most nearly from left to right.
Grid grid_upright(Grid grid, int size);
// Returns the grid whose first cell is at this column and row, and whose pitch is so many cells.
Grid grid_recounted(Grid grid, double column, double row, double cells);

// Returns the Euclidean distance between two points.
static inline double point2_distance(Point2 one, Point2 other)
{
    return sqrt((one.x - other.x) * (one.x - other.x) + (one.y - other.y) * (one.y - other.y));
}

// Finds a 3x3x3's centres where they hardly ever change colour, so that no pixel can follow them.
#pragma once

#include "vision/view/view.h"

// A square of points around the spot where a centre must be.
typedef struct {
    int across; // points
    Point2 middle, axes[2]; // as shares of the picture; the axes reach the square's sides
    float area; // of a sticker there, as Patch.area
} CentreGrid;

// Fills a grid that reaches this share of the way to the centre's neighbours. Returns false if the
// view sees too few of them.
bool centre_grid(const View *view, Face face, int across, double reach, CentreGrid *grid);
// Returns one of the grid's points, which are counted row by row.
Point2 centre_grid_point(const CentreGrid *grid, int point);
// Gives the view a patch for each such centre that is in plain sight. The view must have the
// patches of the other places, from the same pictures and cubes.
void centres_locate(const Picture *pictures, const Cube *cubes, int count, View *view);

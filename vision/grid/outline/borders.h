// The cells of a supposed face, and the borders between and around them, as the pixels show them.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

typedef struct {
    int rgb[3];
    int roughness; // of its noise or texture: the usual change between two points
    float paling; // 1 over its squared distance from white, or 0 if it is grey
    bool is_even; // it has one colour, but for a logo or a spot of glare
} CellColour;

// One side of a cell.
typedef struct {
    bool is_seen; // the colour changes there, or there is a seam
    double offset; // of that from where the grid has it, in pitches towards the next cell
} Border;

// Returns the cell at a column and row. It is even if it has one colour within `reach` pitches of
// its middle.
CellColour cell_at(const Picture *picture, const Grid *grid, int column, int row, double reach);
// Returns whether two cells have about the same colour.
bool cells_are_alike(const CellColour *one, const CellColour *other);
// Returns whether a `step` through the middle of the cell at `place` crosses a clear seam.
bool cell_has_seam(const Picture *picture, const Grid *grid, Point2 place, Point2 step,
                   const CellColour *cell);
// Looks within `reach` pitches for the border that is half a `step` from the cell at `place`.
// `next` is the cell beyond it, or NULL at the face's rim.
Border border_find(const Picture *picture, const Grid *grid, Point2 place, Point2 step,
                   const CellColour *cell, const CellColour *next, double reach);

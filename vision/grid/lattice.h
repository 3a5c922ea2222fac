// Blobs that lie in rows and columns.
#pragma once

#include "vision/grid/blobs.h"
#include "vision/grid/grid.h"

// The seed is at the middle, with room for a face and its border on every side.
enum { LATTICE_REACH = SIZE_LARGEST, LATTICE_SPAN = 2 * LATTICE_REACH + 1 };

typedef struct {
    const Blobs *blobs;
    Grid grid;
    int count;
    const Blob *at[LATTICE_SPAN][LATTICE_SPAN]; // row, column
} Lattice;

// A square of a lattice's cells.
typedef struct {
    int row, column, size;
} Window;

// Whether two blobs could be stickers side by side.
bool lattice_may_join(const Blob *one, const Blob *other);
// From a seed, and the steps from it to the next column and the next row.
Lattice lattice_grow(const Blobs *blobs, const Blob *seed, Point2 across, Point2 down);
// Every other sticker of a larger face makes a lattice too, but one with stickers in its gaps.
bool lattice_has_empty_gaps(const Lattice *lattice, Window window);
// The members that adjoin the window's sides.
int lattice_count_around(const Lattice *lattice, Window window);
// Fits the blobs of a window, with its first cell as (0, 0). Perspective needs a good many.
bool lattice_fit(const Lattice *lattice, Window window, bool perspective, Grid *grid);
// The window's cells are numbered row by row.
const Blob *lattice_blob(const Lattice *lattice, Window window, int place);
double point2_distance(Point2 one, Point2 other);

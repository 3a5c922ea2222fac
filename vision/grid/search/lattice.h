// Lattices: blobs that lie in regular rows and columns.
#pragma once

#include "common/puzzle/geometry.h"
#include "vision/grid/homography.h"
#include "vision/grid/search/blobs.h"

// A lattice grows from a seed blob at its middle, with room for a face and its border on every
// side.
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

// Returns whether two blobs are alike and near enough to be stickers side by side.
bool lattice_may_join(const Blob *one, const Blob *other);
// Returns the lattice that grows from a seed, given the steps in pixels to the next column and the
// next row. The lattice points into `blobs`, which must outlive it.
Lattice lattice_grow(const Blobs *blobs, const Blob *seed, Point2 across, Point2 down);
// Returns whether most gaps between the window's cells have no blob. Every other sticker of a
// larger face makes a lattice too, but one with stickers in its gaps.
bool lattice_has_empty_gaps(const Lattice *lattice, Window window);
// Returns the number of the lattice's blobs that adjoin the window's sides from outside.
int lattice_count_around(const Lattice *lattice, Window window);
// Fits a grid to the window's blobs, with its first cell as (0, 0): a homography with
// `perspective`, which needs many blobs, and otherwise an affine map. Returns false if they do not
// determine it.
bool lattice_fit(const Lattice *lattice, Window window, bool perspective, Grid *grid);
// Returns the blob in a cell of the window, or NULL. Cells are numbered row by row.
const Blob *lattice_blob(const Lattice *lattice, Window window, int place);

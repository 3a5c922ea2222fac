// Grid finding: where the stickers of one face are in a picture.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"
#include "vision/grid/choice/choice.h"
#include "vision/grid/homography.h"
#include "vision/grid/sample.h"

// What is wrong with a picture that shows several faces, and what to do about it.
extern const char GRID_SEVERAL_FACES[];

// Fills `grids` with the best face of each size that is seen from the front, and is no part of a
// larger one. Finding no face is no failure, and leaves the merits 0. Returns false only if the
// picture cannot be processed.
bool grid_find_any(const Picture *picture, Grids *grids, Error *error);
// Returns whether the grid of this size may be read, once the cube is known to have that size.
bool grids_fit(const Grids *grids, int size);
// Finds the grid of a face of a known size. `hidden` has a bit for each sticker that is covered,
// row by row. Returns false if there is no such face.
bool grid_find(const Picture *picture, int size, unsigned hidden, Grid *grid, Error *error);

// From a picture of one face to readings.
#pragma once

#include "vision/grid/grid.h"
#include "vision/readings.h"

// Adds one frame to the readings. `stickers` says, row by row as the picture has them, which
// sticker of the cube each is, or -1 for one that is hidden.
bool face_read(const Picture *picture, const int *stickers, Readings *readings, Error *error);
// The same where the grid is known. The readings must have room for a frame.
void face_sample(const Picture *picture, const Grid *grid, const int *stickers, Readings *readings);

// From a picture of one face to readings. In each function, `stickers` gives the cube's sticker at
// each place of the face, row by row as the picture has them, or -1 for one that is hidden.
#pragma once

#include "vision/grid/grid.h"
#include "vision/readings.h"

// Finds the grid and adds the face to the readings as a new frame. Fails as face_find does.
bool face_read(const Picture *picture, const int *stickers, Readings *readings, Error *error);
// Finds the face's grid. Returns false if there is none, or the readings have no room for a frame.
bool face_find(const Picture *picture, const int *stickers, const Readings *readings, Grid *grid,
               Error *error);
// Adds the stickers at a known grid to the readings, as a new frame. There must be room for it.
void face_sample(const Picture *picture, const Grid *grid, const int *stickers, Readings *readings);
// Adds all stickers of a photo of this face to the readings, as the frame of the same number.
void face_sample_photo(const Picture *picture, const Grid *grid, Face face, Readings *readings);
// Returns a bit for each place whose sticker is hidden.
unsigned face_hidden(const int *stickers, int size);
// Adds the stickers at a known grid to a frame that the readings have already.
void face_sample_into(const Picture *picture, const Grid *grid, const int *stickers, int frame,
                      Readings *readings);

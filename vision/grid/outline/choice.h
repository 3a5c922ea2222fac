// The last step of finding faces of any size: ruling out what only looks like one.
#pragma once

#include "vision/grid/outline/outline.h"

// A 3x3's four corners lie in a square as a 2x2's stickers do, but fill less of it than this.
static const double CLEAR_2X2_FILL = 0.55;

// The best face of each size in a picture. Rows run down the picture, within 45 degrees.
typedef struct {
    Grid grid[SIZE_LARGEST + 1];
    double merit[SIZE_LARGEST + 1]; // a score, comparable between sizes and pictures; 0 if none
    // Without merit, but a plain square is there: a face of this size if its seams do not show.
    bool is_plain_square[SIZE_LARGEST + 1];
    bool shows_several; // the cube is seen from an edge or a corner, and no size has merit
} Grids;

// Returns whether a 2x2 face has four clear stickers or a face's outline, and so is no chance
// meeting of blobs.
bool choice_is_sure_2x2(const Picture *picture, const FaceCandidate *face);
// Fills zeroed `grids` from the candidates. It leaves out a
// face that is seen from the side, is a part of a larger one, or is really two faces.
void choice_make(const Picture *picture, const Candidates *found, Grids *grids);

// The last step of finding faces of any size: ruling out what only looks like one.
#pragma once

#include "vision/grid/candidate.h"

// The best face of each size in a picture. Rows run down the picture, within 45 degrees.
typedef struct {
    Grid grid[SIZE_LARGEST + 1];
    double merit[SIZE_LARGEST + 1]; // a score, comparable between sizes and pictures; 0 if none
    // Without merit, but a plain square is there: a face of this size if its seams do not show.
    bool is_plain_square[SIZE_LARGEST + 1];
    bool shows_several; // the cube is seen from an edge or a corner, and no size fits
} Grids;

// Returns the candidates that are one whole face, seen from the front.
Grids choice_make(const Picture *picture, const Candidates *found);
// Returns the face of a cube whose size is known, or NULL. It points into `found`.
const FaceCandidate *choice_of_size(const Picture *picture, const Candidates *found, int size);

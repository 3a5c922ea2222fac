// Finding a face by its outline and its inner lines, for cubes whose stickers merge into a few
// large patches: stickerless cubes, the white stickers of white cubes, and plain faces.
#pragma once

#include "vision/grid/search/window.h"

// What could be a face in a picture. Each starts zeroed.
typedef struct {
    FaceCandidate best[SIZE_LARGEST + 1]; // of each size
    FaceCandidate oblique; // the best that is seen from the side, of any size
    Grid squares[SIZE_LARGEST + 1]; // a large plain square over the picture's middle, as each size
} Candidates;

// Improves the candidates. It tries each face so far as a part of a larger, flawless one. If it
// `is_thorough`, it allows flaws, and also tries every patch of one colour as a part of a face.
// Returns false if the picture cannot be processed.
bool outline_search(const Picture *picture, bool is_thorough, Candidates *found, Error *error);

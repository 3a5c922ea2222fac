// Checks of whether a candidate covers exactly one face: not more, and not less.
#pragma once

#include "vision/grid/candidate.h"

// Returns whether more stickers lie beyond a side, so that the candidate is only a part of a face.
bool extent_goes_on(const Picture *picture, const FaceCandidate *face);
// Returns whether squares as large as the whole candidate adjoin it, as they do a single sticker.
bool extent_is_one_sticker(const Picture *picture, const FaceCandidate *face);
// Returns whether seams run through the cells, so that each holds more than one sticker.
bool extent_has_split_cells(const Picture *picture, const FaceCandidate *face);
// Returns whether a 2x2 candidate lies on two faces of merged stickers, seen from their edge.
bool extent_is_two_faces(const Picture *picture, const FaceCandidate *face);

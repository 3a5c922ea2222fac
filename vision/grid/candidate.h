// Candidates: what the searches find in a picture that could be a face.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"
#include "vision/grid/homography.h"

// A face is clear if its stickers score this on average.
static const double CLEAR_SCORE = 0.75;
// A 3x3's four corners lie in a square as a 2x2's stickers do, but fill less of it than this.
static const double CLEAR_2X2_FILL = 0.55;

// What is known of a face before it is looked for.
typedef struct {
    int size; // 0 for any
    unsigned hidden; // a bit for each sticker that is covered, row by row
} FaceWanted;

typedef struct {
    Grid grid;
    int size;
    double
        score; // the mean of its visible stickers: about 1 if all are clear, 0 for a plain square
    double merit; // comparable between sizes and pictures; 0 if it is no credible face
    bool has_blobs; // it was found as a lattice of blobs
    bool has_outline; // it has a rim all round, and its colours change only on its lines
    bool is_whole; // every visible sticker has a blob, and little but fingers adjoins the face
} FaceCandidate;

// Each starts zeroed.
typedef struct {
    FaceCandidate best[SIZE_LARGEST + 1]; // of each size
    FaceCandidate oblique; // the best that is seen from the side, of any size
    // The largest plain square over the picture's middle, as a face of each size.
    FaceCandidate squares[SIZE_LARGEST + 1];
} Candidates;

// Returns the merit that a face gets for each clear sticker.
double candidate_weight(const FaceCandidate *face, const Picture *picture);
// Returns the side in pixels of a square as large as the face.
double candidate_side(const FaceCandidate *face);
// Returns the position in pixels of the face's middle.
Point2 candidate_middle(const FaceCandidate *face);
// Keeps the face if it is the best of its size, or the best oblique one.
void candidates_add(Candidates *found, const FaceCandidate *face);
// Returns the face with the most merit. It points into `found`.
const FaceCandidate *candidates_likeliest(const Candidates *found);

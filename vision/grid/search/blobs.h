// Blob detection: patches of even colour that are shaped like a sticker.
#pragma once

#include "common/picture/picture.h"

enum { BLOBS_MAX = 400 };

typedef struct {
    double x, y;
    double side; // of a square of its area
    double xx, xy, yy; // its covariance, scaled to a determinant of 1: the identity for a square
} Blob;

typedef struct {
    int count;
    Blob items[BLOBS_MAX]; // in the picture's pixels
} Blobs;

// One way of looking for blobs in a picture.
typedef struct {
    double shrink; // how much smaller than usual the picture is made; may be under 1
    int least_edge, most_edge; // the range of edge thresholds that are tried
    bool through_glare; // also look at the picture with its white taken out
} BlobView;

// Fills `blobs` with those found in one view, and keeps the largest if there are too many. Returns
// false if the picture cannot be processed.
bool blobs_find(const Picture *picture, BlobView view, Blobs *blobs, Error *error);
// Returns the squared length that a step (x, y) would have, were the blob stretched back to a
// square of the same area. This is the Mahalanobis distance of its covariance.
double blob_squared_length(const Blob *blob, double x, double y);

// The little of OpenCV that the program uses, behind C. No exception crosses it.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "common/picture/picture.h"

typedef struct {
    double x, y; // the centroid
    double area;
    double xx, xy, yy; // the covariance of its pixels
} Region;

// Each fills a new picture.
bool opencv_shrink(const Picture *picture, int width, int height, Picture *shrunk, Error *error);
// Mirrors left and right if asked, then turns clockwise.
bool opencv_turn(const Picture *picture, bool mirror, int quarters, Picture *turned, Error *error);

bool opencv_blur(Picture *picture, double sigma_pixels, Error *error);
// How sharply any channel changes at each pixel, a byte each. Shadows are lifted first, so that
// a dark sticker stands out from black plastic as a bright one does.
bool opencv_edge_strength(const Picture *picture, uint8_t *strength, Error *error);
// Calls back for each connected region weaker than `limit`, of at least `least_area` pixels.
// Holes, such as a logo or a spot of glare, count as part of it.
bool opencv_flat_regions(const uint8_t *strength, int width, int height, int limit, int least_area,
                         void (*found)(void *context, const Region *region), void *context,
                         Error *error);
// Solves the row-major system a x = b in the least-squares sense. False if that has no one answer.
bool opencv_least_squares(const double *a, const double *b, int rows, int columns, double *x);

#ifdef __cplusplus
}
#endif

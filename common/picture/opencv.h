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
} PixelRegion;

// Each fills a new picture. This one can also enlarge.
bool opencv_resize(const Picture *picture, int width, int height, Picture *shrunk, Error *error);
// Mirrors left and right if asked, then turns clockwise.
bool opencv_rotate(const Picture *picture, bool mirror, int quarters, Picture *turned, Error *error);
// `h` takes each pixel of the new picture to one of the old, whose border goes on for ever.
bool opencv_warp(const Picture *picture, const double h[9], int width, int height, Picture *warped,
                 Error *error);
// Takes the least of each pixel's channels from all three, and with it any glare.
bool opencv_remove_glare(const Picture *picture, Picture *pure, Error *error);

// Both draw in place. Text is ASCII, centred on the point, and edged in black.
bool opencv_draw_polygon(Picture *picture, const double (*corners)[2], int count,
                         const uint8_t rgb[3], int thickness, Error *error);
bool opencv_draw_text(Picture *picture, const char *text, double x, double y, double height,
                      const uint8_t rgb[3], Error *error);
// The same without the edge.
bool opencv_draw_label(Picture *picture, const char *text, double x, double y, double height,
                       const uint8_t rgb[3], Error *error);

bool opencv_blur(Picture *picture, double sigma_pixels, Error *error);
// How sharply any channel changes at each pixel, a byte each. Shadows are lifted first, so that
// a dark sticker stands out from black plastic as a bright one does.
bool opencv_edge_strength(const Picture *picture, uint8_t *strength, Error *error);
// Calls back for each connected region weaker than `limit`, of at least `least_area` pixels.
// Holes, such as a logo or a spot of glare, count as part of it.
bool opencv_flat_regions(const uint8_t *strength, int width, int height, int limit, int least_area,
                         void (*found)(void *context, const PixelRegion *region), void *context,
                         Error *error);
// Solves the row-major system a x = b in the least-squares sense. False if that has no one answer.
bool opencv_least_squares(const double *a, const double *b, int rows, int columns, double *x);
// The same for a symmetric, positive definite a. Returns its determinant, or 0 if that fails.
double opencv_solve_definite(const double *a, const double *b, int rows, double *x);

#ifdef __cplusplus
}
#endif

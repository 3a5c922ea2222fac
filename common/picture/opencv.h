// A C wrapper around the few functions of OpenCV that the program uses. No exception leaves it.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "common/picture/picture.h"

// The moments of a connected set of pixels.
typedef struct {
    double x, y; // the centroid
    double area;
    double xx, xy, yy; // the covariance of its pixels
} PixelRegion;

// The smallest parallelogram around a connected set of pixels.
typedef struct {
    double x, y; // its middle
    double sides[2][2]; // two sides that meet, as steps in x and y; the second is clockwise
    double fullness; // the share of it that the pixels fill
} PixelBox;

// Fills `resized` with a new picture of that size. The caller ends it with picture_release.
bool opencv_resize(const Picture *picture, int width, int height, Picture *resized, Error *error);
// Fills `turned` with a new picture: mirrored left to right if asked, and then turned clockwise.
// The caller ends it with picture_release.
bool opencv_rotate(const Picture *picture, bool mirror, int quarters, Picture *turned,
                   Error *error);
// Fills `warped` with a new picture. The homography `h` takes each of its pixels to one of the old
// picture, whose border is repeated outwards. The caller ends it with picture_release.
bool opencv_warp(const Picture *picture, const double h[9], int width, int height, Picture *warped,
                 Error *error);
// Fills `pure` with a new picture in which the least of each pixel's channels is taken from all
// three. That removes white, and so glare. The caller ends it with picture_release.
bool opencv_remove_glare(const Picture *picture, Picture *pure, Error *error);

// Draws the outline of a polygon on the picture.
bool opencv_draw_polygon(Picture *picture, const double (*corners)[2], int count,
                         const uint8_t rgb[3], int thickness, Error *error);
// Draws ASCII text on the picture, centred on the point and edged in black.
bool opencv_draw_text(Picture *picture, const char *text, double x, double y, double height,
                      const uint8_t rgb[3], Error *error);
// Draws ASCII text on the picture, centred on the point, without an edge.
bool opencv_draw_label(Picture *picture, const char *text, double x, double y, double height,
                       const uint8_t rgb[3], Error *error);
// Draws ASCII text as large as fits the box, in its middle, with hard edges that suit a small
// screen. The box is x, y, width and height.
bool opencv_draw_in_box(Picture *picture, const char *text, const int box[4], const uint8_t rgb[3],
                        Error *error);

// Applies a Gaussian blur to the picture, in place.
bool opencv_blur(Picture *picture, double sigma_pixels, Error *error);
// Fills `strength` with a byte for each pixel: how sharply any channel changes there. Shadows are
// brightened first, so that a dark sticker stands out from black plastic as a bright one does.
bool opencv_edge_strength(const Picture *picture, uint8_t *strength, Error *error);
// Calls back for each connected region whose edge strength is below `limit`, and that has at least
// `least_area` pixels. Holes, such as a logo or a spot of glare, count as part of a region.
bool opencv_flat_regions(const uint8_t *strength, int width, int height, int limit, int least_area,
                         void (*found)(void *context, const PixelRegion *region), void *context,
                         Error *error);
// Works as opencv_flat_regions does, but gives the parallelogram around each region.
bool opencv_flat_boxes(const uint8_t *strength, int width, int height, int limit, int least_area,
                       void (*found)(void *context, const PixelBox *box), void *context,
                       Error *error);
// Solves the row-major system a x = b in the least-squares sense. Returns false if it has no unique
// solution.
bool opencv_least_squares(const double *a, const double *b, int rows, int columns, double *x);
// Solves a x = b for a symmetric, positive definite a. Returns the determinant of a, or 0 if it
// cannot be solved.
double opencv_solve_definite(const double *a, const double *b, int rows, double *x);

#ifdef __cplusplus
}
#endif

// A homography by linear least squares.
#include "common/picture/opencv.h"
#include "vision/grid/grid.h"

#include <string.h>

enum { POINTS_MAX = SIZE_LARGEST * SIZE_LARGEST };

bool grid_fit(const Point2 *places, const Point2 *pixels, int count, Grid *grid)
{
    double a[2 * POINTS_MAX][8];
    double b[2 * POINTS_MAX];
    int rows = 0;
    for (int i = 0; i < count; i++) {
        const double column = places[i].x;
        const double row = places[i].y;
        const Point2 at = pixels[i];
        memcpy(a[rows], (double[]){column, row, 1, 0, 0, 0, -column * at.x, -row * at.x},
               sizeof a[0]);
        b[rows++] = at.x;
        memcpy(a[rows], (double[]){0, 0, 0, column, row, 1, -column * at.y, -row * at.y},
               sizeof a[0]);
        b[rows++] = at.y;
    }
    *grid = (Grid){.fill = GRID_USUAL_FILL};
    return opencv_least_squares(&a[0][0], b, rows, 8, grid->h);
}

// Fits and applies homographies. The fit is the direct linear transform: multiplied by its
// denominator, the map is linear in its eight unknowns, so least squares solves it.
#include "vision/grid/homography.h"

#include "common/picture/opencv.h"
#include "common/puzzle/geometry.h"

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

Point2 grid_project(const Grid *grid, double column, double row)
{
    const double *h = grid->h;
    const double depth = h[6] * column + h[7] * row + 1;
    return (Point2){(h[0] * column + h[1] * row + h[2]) / depth,
                    (h[3] * column + h[4] * row + h[5]) / depth};
}

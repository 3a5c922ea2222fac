// Fits and applies homographies. The fit is the direct linear transform: multiplied by its
// denominator, the map is linear in its eight unknowns, so least squares solves it.
#include "vision/grid/homography.h"

#include "common/picture/opencv.h"
#include "common/puzzle/geometry.h"

#include <string.h>

enum { POINTS_MAX = SIZE_LARGEST * SIZE_LARGEST };

// The tangents of the angles at which a face is oblique: seen from one side, and from any
// direction. Where two faces show equally well, the first is 1 or more.
static const double OBLIQUE_FROM_A_SIDE = 0.92;
static const double OBLIQUE_IN_ALL = 1.1;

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

Point2 grid_step(const Grid *grid, double column, double row, double across, double down)
{
    const Point2 from = grid_project(grid, column - across / 2, row - down / 2);
    const Point2 to = grid_project(grid, column + across / 2, row + down / 2);
    return (Point2){to.x - from.x, to.y - from.y};
}

double grid_pitch(const Grid *grid, double column, double row)
{
    const Point2 across = grid_step(grid, column, row, 1, 0);
    const Point2 down = grid_step(grid, column, row, 0, 1);
    return sqrt(fmax(0, across.x * down.y - across.y * down.x));
}

// A direction in the face is foreshortened by the sine of its angle to the line of sight. One
// direction is at right angles to that line, and gives the scale.
bool grid_is_oblique(const Grid *grid, int size)
{
    const double middle = (size - 1) / 2.0;
    const Point2 across = grid_step(grid, middle, middle, 1, 0);
    const Point2 down = grid_step(grid, middle, middle, 0, 1);
    const double wide = across.x * across.x + across.y * across.y;
    const double high = down.x * down.x + down.y * down.y;
    const double spread = hypot((wide - high) / 2, across.x * down.x + across.y * down.y);
    const double longest = (wide + high) / 2 + spread;
    const double shortest = (wide + high) / 2 - spread;
    return longest - fmin(wide, high) > pow(OBLIQUE_FROM_A_SIDE, 2) * shortest ||
           longest - shortest > pow(OBLIQUE_IN_ALL, 2) * shortest;
}

bool grid_reaches(const Grid *grid, int size, Point2 pixel, double reach)
{
    const double middle = (size - 1) / 2.0;
    const Point2 centre = grid_project(grid, middle, middle);
    const Point2 off = {pixel.x - centre.x, pixel.y - centre.y};
    const Point2 across = grid_step(grid, middle, middle, 1, 0);
    const Point2 down = grid_step(grid, middle, middle, 0, 1);
    return fmax(fabs(off.x * down.y - off.y * down.x), fabs(off.x * across.y - off.y * across.x)) <
           reach * (across.x * down.y - across.y * down.x);
}

// Fits and applies homographies. The fit is the direct linear transform: multiplied by its
// denominator, the map is linear in its eight unknowns, so least squares solves it.
#include "vision/grid/homography.h"

#include "common/picture/opencv.h"
#include "common/puzzle/geometry.h"

#include <string.h>

enum { POINTS_MAX = SIZE_LARGEST * SIZE_LARGEST };

// A face is oblique if it is seen from further aside than this. Its neighbours then cover over half
// as much of the picture as it does.
static const double OBLIQUE_DEGREES = 40;
// Two faces side by side have the proportions of one 2x2 face that is seen from this far aside.
static const double OBLIQUE_2X2_DEGREES = 35;
// Of the distance to the camera, the most by which it changes over a face that is not oblique.
static const double MOST_PERSPECTIVE = 0.36;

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

// A small circle on the face becomes an ellipse. The ratio of its axes is the cosine of the angle
// between the line of sight and the face's normal.
double grid_slant_degrees(const Grid *grid, int size)
{
    const double middle = (size - 1) / 2.0;
    const Point2 across = grid_step(grid, middle, middle, 1, 0);
    const Point2 down = grid_step(grid, middle, middle, 0, 1);
    const double wide = across.x * across.x + across.y * across.y;
    const double high = down.x * down.x + down.y * down.y;
    const double spread = hypot((wide - high) / 2, across.x * down.x + across.y * down.y);
    const double longest = sqrt((wide + high) / 2 + spread);
    const double shortest = sqrt(fmax(0, (wide + high) / 2 - spread));
    return acos(shortest / longest) * 180 / M_PI;
}

bool grid_is_oblique(const Grid *grid, int size)
{
    return grid_slant_degrees(grid, size) >
           (size == SIZE_SMALLEST ? OBLIQUE_2X2_DEGREES : OBLIQUE_DEGREES);
}

bool grid_is_warped(const Grid *grid, int size)
{
    return size * hypot(grid->h[6], grid->h[7]) > MOST_PERSPECTIVE;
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

// Returns the grid with its cells numbered as they would be after a quarter turn.
static Grid turned(const Grid *grid, int size)
{
    const double *h = grid->h;
    const double last = size - 1;
    Grid result = {{-h[1], h[0], h[2] + last * h[1], -h[4], h[3], h[5] + last * h[4], -h[7], h[6]},
                   grid->fill};
    for (int i = 0; i < 8; i++)
        result.h[i] /= 1 + last * h[7];
    return result;
}

Grid grid_upright(Grid grid, int size)
{
    Grid best = grid;
    double most = -INFINITY;
    for (int quarters = 0; quarters < 4; quarters++, grid = turned(&grid, size)) {
        const double last = size - 1;
        const double uprightness =
            grid_project(&grid, last, last / 2).x - grid_project(&grid, 0, last / 2).x +
            grid_project(&grid, last / 2, last).y - grid_project(&grid, last / 2, 0).y;
        best = uprightness > most ? grid : best;
        most = fmax(most, uprightness);
    }
    return best;
}

Grid grid_recounted(Grid grid, double column, double row, double cells)
{
    double *h = grid.h;
    const double depth = h[6] * column + h[7] * row + 1;
    h[2] += column * h[0] + row * h[1];
    h[5] += column * h[3] + row * h[4];
    for (int i = 0; i < 8; i++)
        h[i] *= (i % 3 == 2 ? 1 : cells) / depth;
    return grid;
}

// Grows a lattice outwards. Each round predicts where the nearby cells are, takes the blobs that
// lie there, and fits the grid anew, so that the predictions come to follow the perspective.
#include "vision/grid/search/lattice.h"

#include "common/picture/opencv.h"

#include <math.h>

enum { REACH = LATTICE_REACH, SPAN = LATTICE_SPAN, GROWTH_ROUNDS = SIZE_LARGEST };

static const double MOST_RESIDUAL = 0.25; // of the pitch
static const double MOST_SIDE_RATIO = 1.55;
static const double MOST_UNLIKENESS = 1.4; // in shape: 1 if the same, 1.4 if stretched by half
// The distance between neighbours, in sides of a blob. A blob is smaller than its sticker.
static const double LEAST_PITCH = 0.9;
static const double MOST_PITCH = 2.6;

static Point2 centre_of(const Blob *blob)
{
    return (Point2){blob->x, blob->y};
}

static bool alike(const Blob *one, const Blob *other)
{
    return one->side < MOST_SIDE_RATIO * other->side && other->side < MOST_SIDE_RATIO * one->side &&
           one->xx * other->yy + one->yy * other->xx - 2 * one->xy * other->xy <
               2 * MOST_UNLIKENESS;
}

bool lattice_may_join(const Blob *one, const Blob *other)
{
    if (!alike(one, other))
        return false;
    const double pitch = sqrt(blob_squared_length(one, other->x - one->x, other->y - one->y));
    return pitch > LEAST_PITCH * one->side && pitch < MOST_PITCH * one->side;
}

const Blob *lattice_blob(const Lattice *lattice, Window window, int place)
{
    return lattice->at[window.row + place / window.size][window.column + place % window.size];
}

bool lattice_fit(const Lattice *lattice, Window window, bool perspective, Grid *grid)
{
    const int unknowns = perspective ? 8 : 6;
    double a[2 * SPAN * SPAN * 8];
    double b[2 * SPAN * SPAN];
    int equations = 0;
    for (int i = 0; i < window.size * window.size; i++) {
        const int row = i / window.size;
        const int column = i % window.size;
        const Blob *blob = lattice_blob(lattice, window, i);
        for (int is_y = 0; blob && is_y < 2; is_y++) {
            const double value = is_y ? blob->y : blob->x;
            const double terms[] = {column * !is_y, row * !is_y, !is_y,           column * is_y,
                                    row * is_y,     is_y,        -column * value, -row * value};
            for (int k = 0; k < unknowns; k++)
                a[equations * unknowns + k] = terms[k];
            b[equations++] = value;
        }
    }
    Grid fitted = {0};
    if (!opencv_least_squares(a, b, equations, unknowns, fitted.h))
        return false;
    *grid = fitted;
    return true;
}

// Fingers can hide a whole row, so growth may step over one.
static bool is_near_member(const Lattice *lattice, int row, int column)
{
    for (int y = row - 2; y <= row + 2; y++)
        for (int x = column - 2; x <= column + 2; x++)
            if (y >= 0 && y < SPAN && x >= 0 && x < SPAN && lattice->at[y][x])
                return true;
    return false;
}

// How far the members are from lying on one line: the determinant of their covariance, in cells.
static double breadth_of(const Lattice *lattice)
{
    int sums[5] = {0};
    for (int y = 0; y < SPAN; y++)
        for (int x = 0; x < SPAN; x++) {
            const int terms[] = {x, y, x * x, x * y, y * y};
            for (int i = 0; i < 5 && lattice->at[y][x]; i++)
                sums[i] += terms[i];
        }
    const double count = lattice->count;
    const double xy = count * sums[3] - sums[0] * sums[1];
    return ((count * sums[2] - sums[0] * sums[0]) * (count * sums[4] - sums[1] * sums[1]) -
            xy * xy) /
           pow(count, 4);
}

static const Blob *blob_for(const Lattice *lattice, double row, double column)
{
    const Blobs *blobs = lattice->blobs;
    const Point2 expected = grid_project(&lattice->grid, column, row);
    double nearest =
        MOST_RESIDUAL * point2_distance(expected, grid_project(&lattice->grid, column + 1, row));
    const Blob *found = NULL;
    for (const Blob *blob = blobs->items; blob < blobs->items + blobs->count; blob++)
        if (fabs(blob->x - expected.x) < nearest && alike(blob, lattice->at[REACH][REACH]) &&
            point2_distance(centre_of(blob), expected) < nearest) {
            nearest = point2_distance(centre_of(blob), expected);
            found = blob;
        }
    return found;
}

Lattice lattice_grow(const Blobs *blobs, const Blob *seed, Point2 across, Point2 down)
{
    Lattice lattice = {.grid.h = {across.x, down.x, seed->x - REACH * (across.x + down.x), across.y,
                                  down.y, seed->y - REACH * (across.y + down.y)},
                       .blobs = blobs,
                       .count = 1};
    lattice.at[REACH][REACH] = seed;
    for (int round = 0; round < GROWTH_ROUNDS; round++) {
        const Lattice before = lattice;
        for (int row = 0; row < SPAN; row++)
            for (int column = 0; column < SPAN; column++)
                if (!before.at[row][column] && is_near_member(&before, row, column)) {
                    lattice.at[row][column] = blob_for(&before, row, column);
                    lattice.count += lattice.at[row][column] != NULL;
                }
        if (lattice.count == before.count)
            break;
        const double breadth = breadth_of(&lattice);
        if (breadth > 0)
            lattice_fit(&lattice, (Window){0, 0, SPAN}, lattice.count >= 8 && breadth > 0.4,
                        &lattice.grid);
    }
    return lattice;
}

bool lattice_has_empty_gaps(const Lattice *lattice, Window window)
{
    const int gaps = window.size - 1;
    int filled = 0;
    for (int row = window.row; row < window.row + gaps; row++)
        for (int column = window.column; column < window.column + gaps; column++)
            filled += blob_for(lattice, row + 0.5, column + 0.5) != NULL;
    return 2 * filled < gaps * gaps;
}

int lattice_count_around(const Lattice *lattice, Window window)
{
    int count = 0;
    for (int i = 0; i < window.size; i++)
        for (int beyond = -1; beyond <= window.size; beyond += window.size + 1)
            count += (lattice->at[window.row + beyond][window.column + i] != NULL) +
                     (lattice->at[window.row + i][window.column + beyond] != NULL);
    return count;
}

// Grows a lattice from each pair of neighbouring blobs, and keeps the fullest window of any.
#include "vision/grid/grid.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "common/puzzle/geometry.h"
#include "vision/grid/blobs.h"

#include <math.h>

// The seed is at the middle, with room for a window and its border on every side.
enum { REACH = SIZE_LARGEST, SPAN = 2 * REACH + 1, GROWTH_ROUNDS = SIZE_LARGEST };

static const double MOST_MISS = 0.25; // of the pitch
static const double MOST_SIDE_RATIO = 1.55;
static const double MOST_PITCH = 2.6; // in sides of a blob, which is smaller than its sticker

typedef struct {
    Grid grid;
    int count;
    const Blob *at[SPAN][SPAN]; // row, column
} Lattice;

typedef struct {
    int row, column, size;
} Window;

Spot grid_spot(const Grid *grid, double column, double row)
{
    const double *h = grid->h;
    const double depth = h[6] * column + h[7] * row + 1;
    return (Spot){(h[0] * column + h[1] * row + h[2]) / depth,
                  (h[3] * column + h[4] * row + h[5]) / depth};
}

static double distance(Spot one, Spot other)
{
    return sqrt((one.x - other.x) * (one.x - other.x) + (one.y - other.y) * (one.y - other.y));
}

static Spot spot_of(const Blob *blob)
{
    return (Spot){blob->x, blob->y};
}

static bool alike(const Blob *one, const Blob *other)
{
    return one->side < MOST_SIDE_RATIO * other->side && other->side < MOST_SIDE_RATIO * one->side;
}

// Fits the blobs of a window, with its first cell as (0, 0). Perspective needs a good many.
static bool fit(const Lattice *lattice, Window window, bool perspective, Grid *grid)
{
    const int unknowns = perspective ? 8 : 6;
    double a[2 * SPAN * SPAN * 8];
    double b[2 * SPAN * SPAN];
    int equations = 0;
    for (int i = 0; i < window.size * window.size; i++) {
        const int row = i / window.size;
        const int column = i % window.size;
        const Blob *blob = lattice->at[window.row + row][window.column + column];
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

static const Blob *blob_for(const Lattice *lattice, const Blobs *blobs, double row, double column)
{
    const Spot expected = grid_spot(&lattice->grid, column, row);
    double nearest = MOST_MISS * distance(expected, grid_spot(&lattice->grid, column + 1, row));
    const Blob *found = NULL;
    for (const Blob *blob = blobs->items; blob < blobs->items + blobs->count; blob++)
        if (fabs(blob->x - expected.x) < nearest && alike(blob, lattice->at[REACH][REACH]) &&
            distance(spot_of(blob), expected) < nearest) {
            nearest = distance(spot_of(blob), expected);
            found = blob;
        }
    return found;
}

static Lattice grow(const Blobs *blobs, const Blob *seed, const Blob *right)
{
    const double dx = right->x - seed->x;
    const double dy = right->y - seed->y;
    Lattice lattice = {
        {{dx, -dy, seed->x - REACH * (dx - dy), dy, dx, seed->y - REACH * (dx + dy)}}, 1, {{0}}};
    lattice.at[REACH][REACH] = seed;
    for (int round = 0; round < GROWTH_ROUNDS; round++) {
        const Lattice before = lattice;
        for (int row = 0; row < SPAN; row++)
            for (int column = 0; column < SPAN; column++)
                if (!before.at[row][column] && is_near_member(&before, row, column)) {
                    lattice.at[row][column] = blob_for(&before, blobs, row, column);
                    lattice.count += lattice.at[row][column] != NULL;
                }
        if (lattice.count == before.count)
            break;
        const double breadth = breadth_of(&lattice);
        if (breadth > 0)
            fit(&lattice, (Window){0, 0, SPAN}, lattice.count >= 8 && breadth > 0.4, &lattice.grid);
    }
    return lattice;
}

// Every other sticker of a larger face makes a lattice too, but one with stickers in its gaps.
static bool has_empty_gaps(const Lattice *lattice, const Blobs *blobs)
{
    int filled = 0;
    for (int row = 0; row < SPAN; row++)
        for (int column = 0; column < SPAN; column++)
            filled += lattice->at[row][column] && blob_for(lattice, blobs, row + 0.5, column + 0.5);
    return 4 * filled < lattice->count;
}

// 0 unless the window is a credible face: full enough, and not part of a larger pattern.
static double judge(const Lattice *lattice, Window window, int least, Grid *grid)
{
    unsigned rows = 0;
    unsigned columns = 0;
    int inside = 0;
    for (int i = 0; i < window.size * window.size; i++)
        if (lattice->at[window.row + i / window.size][window.column + i % window.size]) {
            rows |= 1U << i / window.size;
            columns |= 1U << i % window.size;
            inside++;
        }
    const int outside = lattice->count - inside;
    if (rows + 1 != 1U << window.size || columns != rows || inside < least ||
        outside > window.size || !fit(lattice, window, inside >= 6, grid))
        return 0;
    const double pitch = distance(grid_spot(grid, 0, 0), grid_spot(grid, 1, 0));
    double miss = 0;
    double side = 0;
    for (int i = 0; i < window.size * window.size; i++) {
        const int row = i / window.size;
        const int column = i % window.size;
        const Blob *blob = lattice->at[window.row + row][window.column + column];
        miss += blob ? distance(spot_of(blob), grid_spot(grid, column, row)) / pitch : 0;
        side += blob ? blob->side / pitch : 0;
    }
    return miss < inside * MOST_MISS / 2 ? inside + side - 4 * miss : 0;
}

static void keep_best_window(const Lattice *lattice, int size, int least, double *best, Grid *grid)
{
    for (int row = REACH + 1 - size; row <= REACH; row++)
        for (int column = REACH + 1 - size; column <= REACH; column++) {
            Grid fitted;
            const double score = judge(lattice, (Window){row, column, size}, least, &fitted);
            if (score > *best) {
                *best = score;
                *grid = fitted;
            }
        }
}

bool grid_find(const Picture *picture, int size, int visible, Grid *grid, Error *error)
{
    Blobs blobs;
    if (!blobs_find(picture, &blobs, error))
        return false;
    const int least = (3 * visible + 3) / 4;
    double best = 0;
    for (const Blob *seed = blobs.items; seed < blobs.items + blobs.count; seed++)
        for (const Blob *right = blobs.items; right < blobs.items + blobs.count; right++) {
            if (right->x - seed->x <= fabs(right->y - seed->y) || !alike(seed, right))
                continue;
            const double pitch = distance(spot_of(seed), spot_of(right));
            if (pitch < 0.9 * seed->side || pitch > MOST_PITCH * seed->side)
                continue;
            const Lattice lattice = grow(&blobs, seed, right);
            if (lattice.count >= least && has_empty_gaps(&lattice, &blobs))
                keep_best_window(&lattice, size, least, &best, grid);
        }
    return best > 0 ||
           FAIL(error, ERROR_FAILED,
                "found no %dx%d grid of stickers; show one whole face, squarely and in focus", size,
                size);
}

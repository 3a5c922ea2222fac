// Scores a window by adding up its cells: about 1 for a clear sticker, and less than 0 for none. A
// cell without a blob still counts if straight edges outline it.
#include "vision/grid/search/window.h"

#include "vision/grid/sample.h"

#include <math.h>

enum { STEPS_ALONG = 4, STEPS_ACROSS = 17 };

static const double STROKE = 0.16; // the length of a stroke_contrast line, over the pitch
static const double MOST_MEAN_RESIDUAL = 0.125; // of the pitch
static const double LEAST_MEAN_SCORE = 0.35;
static const double WORTHLESS_SCORE = 0.3;
// The scores of three kinds of cell without a blob, and of a blob just outside the window.
static const double OUTLINED_SCORE = 0.6;
static const double NO_OUTLINE_SCORE = -0.4;
static const double UNEVEN_SCORE = -0.8;
static const double OUTSIDE_SCORE = -0.4;

// A sticker fills much of its cell, and is slanted as the cell is.
static double blob_score(const Grid *grid, const Blob *blob, int column, int row)
{
    const Point2 across = grid_step(grid, column, row, 1, 0);
    const Point2 down = grid_step(grid, column, row, 0, 1);
    const double pitch = grid_pitch(grid, column, row);
    const double stretch = (blob_squared_length(blob, across.x, across.y) +
                            blob_squared_length(blob, down.x, down.y)) /
                           (2 * pitch * pitch);
    return fmax(0, fmin(1, 0.3 + blob->side / pitch) - 3 * (stretch - 1));
}

typedef struct {
    const Grid *grid;
    const Picture *picture;
    int column, row;
    float rgb[3];
} Cell;

// How unlike the cell's colour a short stroke is, that runs along one side at a distance `out` from
// the middle. Averaging along it brings out a seam that is too faint to part two blobs.
static double stroke_contrast(const Cell *cell, int side, double out, double from)
{
    double change[3] = {0};
    out *= side % 2 ? -1 : 1;
    for (int i = 0; i < STEPS_ALONG; i++) {
        const double along = from + STROKE * (i + 0.5) / STEPS_ALONG;
        const uint8_t *pixel =
            grid_pixel(cell->grid, cell->picture, cell->column + (side < 2 ? out : along),
                       cell->row + (side < 2 ? along : out));
        for (int channel = 0; channel < 3; channel++)
            change[channel] += (float)pixel[channel] - cell->rgb[channel];
    }
    return (fabs(change[0]) + fabs(change[1]) + fabs(change[2])) / STEPS_ALONG;
}

// An edge counts only if it runs straight along the whole side.
static bool has_edge(const Cell *cell, int side, double least)
{
    for (int step = 0; step < STEPS_ACROSS; step++) {
        const double out = 0.3 + 0.27 * step / (STEPS_ACROSS - 1);
        int strokes = 0;
        while (strokes < 3 && stroke_contrast(cell, side, out, (strokes - 1.5) * STROKE) > least)
            strokes++;
        if (strokes == 3)
            return true;
    }
    return false;
}

// Glare, a logo, or a neighbour or a body of the same colour can leave a sticker without a blob.
static double pixel_score(const Grid *grid, const Picture *picture, int column, int row)
{
    Cell cell = {.grid = grid, .picture = picture, .column = column, .row = row};
    grid_sample(grid, picture, column, row, cell.rgb);
    const double level = cell.rgb[0] + cell.rgb[1] + cell.rgb[2];
    double unevenness = 0; // just inside the rim
    for (int i = 0; i < 12; i++)
        unevenness += stroke_contrast(&cell, i / 3, 0.24, (i % 3 - 1.5) * STROKE) / 12;
    if (unevenness > 10 + 0.12 * level)
        return UNEVEN_SCORE;
    for (int side = 0; side < 4; side++)
        if (!has_edge(&cell, side, 2.5 * unevenness + 8 + 0.03 * level))
            return NO_OUTLINE_SCORE;
    return OUTLINED_SCORE;
}

// Whether the cells are in every row and column that `others` are in. Both are bits, row by row.
static bool spans(unsigned cells, unsigned others, int size)
{
    unsigned lines[2] = {0}; // a bit for each row, and then one for each column
    for (int place = 0; place < size * size; place++) {
        const unsigned own = 1U << place / size | 1U << (size + place % size);
        lines[0] |= cells >> place & 1 ? own : 0;
        lines[1] |= others >> place & 1 ? own : 0;
    }
    return (lines[1] & ~lines[0]) == 0;
}

// Whether each side of a face has at least half of its stickers. A part of a face, or a face with a
// row of its neighbour, has background along one side.
static bool fills_sides(unsigned cells, int size)
{
    for (int side = 0; side < 4; side++) {
        const int index = side / 2 * (size - 1);
        int count = 0;
        for (int along = 0; along < size; along++)
            count += (cells >> (side % 2 ? index * size + along : along * size + index) & 1) != 0;
        if (2 * count < size)
            return false;
    }
    return true;
}

// Returns the score of the window's blobs, less their distances from the grid. Sets the grid's
// fill.
static double score_blobs(const Lattice *lattice, Window window, int count, Grid *grid)
{
    double score = 0;
    double residual = 0;
    for (int place = 0; place < window.size * window.size; place++) {
        const int column = place % window.size;
        const int row = place / window.size;
        const Blob *blob = lattice_blob(lattice, window, place);
        if (!blob)
            continue;
        const double pitch = fmax(1, grid_pitch(grid, column, row));
        score += blob_score(grid, blob, column, row);
        residual +=
            point2_distance((Point2){blob->x, blob->y}, grid_project(grid, column, row)) / pitch;
        grid->fill += blob->side / pitch / count;
    }
    return residual < count * MOST_MEAN_RESIDUAL ? score - 3 * residual : -INFINITY;
}

FaceCandidate window_score(const Picture *picture, const Lattice *lattice, Window window,
                           unsigned hidden_cells, double to_beat)
{
    const int size = window.size;
    const int hidden = __builtin_popcount(hidden_cells);
    const int visible = size * size - hidden;
    unsigned found = 0;
    for (int place = 0; place < size * size; place++)
        found |= (unsigned)(lattice_blob(lattice, window, place) != NULL) << place;
    const int inside = __builtin_popcount(found);
    const int outside = lattice_count_around(lattice, window);
    // Where fingers are in the way, the pixels of a cell without a blob say nothing.
    const int least = hidden ? (3 * visible + 3) / 4 : (visible + 5) / 3;
    FaceCandidate candidate = {
        .size = size, .has_blobs = true, .is_whole = inside >= visible && outside <= 1 + hidden};
    Grid *grid = &candidate.grid;
    if (inside < least || outside > size + 1 || !lattice_has_empty_gaps(lattice, window))
        return (FaceCandidate){0};
    const bool shows_perspective = inside >= 7 && spans(found, ~0U, size);
    const bool has_grid = lattice_fit(lattice, window, shows_perspective, grid) ||
                          lattice_fit(lattice, window, false, grid);
    if (!has_grid || !grid_is_inside(grid, picture, size) ||
        (grid_is_warped(grid, size) && !grid_is_oblique(grid, size)))
        return (FaceCandidate){0};
    const double weight = candidate_weight(&candidate, picture);
    const double needed = fmax(LEAST_MEAN_SCORE * visible, to_beat / weight);
    double score = score_blobs(lattice, window, inside, grid) + OUTSIDE_SCORE * outside +
                   (hidden ? 0 : OUTLINED_SCORE * (visible - inside));
    for (int place = 0; !hidden && place < size * size && score > needed; place++)
        if (!(found >> place & 1)) {
            const double seen = pixel_score(grid, picture, place % size, place / size);
            score += seen - OUTLINED_SCORE;
            found |= (unsigned)(seen > 0) << place;
        }
    // A poor window is often a smaller face and some clutter, and must not outweigh that face.
    candidate.score = score / visible;
    candidate.merit =
        score * weight *
        fmin(1, (candidate.score - WORTHLESS_SCORE) / (CLEAR_SCORE - WORTHLESS_SCORE));
    const bool is_spread =
        spans(found, ~hidden_cells, size) && (hidden || fills_sides(found, size));
    return score > needed && is_spread ? candidate : (FaceCandidate){0};
}

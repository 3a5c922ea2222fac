// Merged stickers make a patch whose enclosing parallelogram is a whole number of cells each way.
// So each patch is tried as every such block, at every place on a face of every size. fit.c moves
// each of those rough grids onto the picture's edges, and judges it. The lattices of blobs, and the
// grids that overlap them, are tried in the same way.
#include "vision/grid/outline/outline.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "vision/grid/outline/fit.h"

enum { WORKING_SIDE = 480, BOXES_MAX = 48, LEAST_AREA = 64, LEAST_EDGE = 6, MOST_EDGE = 70 };

static const double EDGE_PIXELS = 3.5; // a patch is this much smaller than its cells
static const double LEAST_FULLNESS = 0.5;
static const double LEAST_PITCH_PIXELS = 9;
static const double MOST_CELL_ELONGATION = 1.75;
static const double LEAST_SQUARE_SIDE = 0.25; // of the picture's shorter side
// A plain square has the merit of so many clear stickers that are as large as it is.
static const double PLAIN_SQUARE_WORTH = 0.7;
// A flawed lattice of blobs keeps this share of its merit if it has no outline.
static const double NO_OUTLINE_SHARE = 0.65;

typedef struct {
    const Picture *original;
    const Picture *picture; // the original, or a shrunk copy
    int shrink;
    FaceWanted wanted;
    Candidates *found;
    int count;
    PixelBox boxes[BOXES_MAX];
} OutlineSearch;

// Returns the grid as it is in a picture that is `scale` times as large.
static Grid scaled(Grid grid, double scale)
{
    const double shift = (scale - 1) / 2;
    for (int i = 0; i < 6; i++)
        grid.h[i] = scale * grid.h[i] + shift * (i % 3 == 2 ? 1 : grid.h[6 + i % 3]);
    return grid;
}

// Clutter has many plain squares, so only a large one in the picture's middle is kept. Seen from a
// corner, the cube's faces meet there.
static void keep_square(OutlineSearch *search, const FaceCandidate *face)
{
    const Picture *picture = search->original;
    const int size = face->size;
    const Point2 middle = {picture->width / 2.0, picture->height / 2.0};
    const bool is_oblique = grid_is_oblique(&face->grid, size);
    if (candidate_side(face) < LEAST_SQUARE_SIDE * fmin(picture->width, picture->height) ||
        !grid_reaches(&face->grid, size, middle, (is_oblique ? 0.75 : 0.5) * size))
        return;
    FaceCandidate *kept = is_oblique ? &search->found->oblique : &search->found->squares[size];
    if (face->merit > kept->merit)
        *kept = *face;
}

static void try_grid(OutlineSearch *search, Grid grid, int size)
{
    if (search->wanted.size && size != search->wanted.size)
        return;
    grid = grid_upright(grid, size);
    const FittedOutline fit = outline_fit_grid(search->picture, &grid, size, search->wanted.hidden);
    if (!fit.is_plain_square && fit.score <= 0)
        return;
    FaceCandidate face = {.grid = scaled(grid, search->shrink),
                          .size = size,
                          .score = fit.score,
                          .has_outline = true};
    const double weight = candidate_weight(&face, search->original);
    if (fit.is_plain_square) {
        face.merit = PLAIN_SQUARE_WORTH * weight * sqrt(size);
        keep_square(search, &face);
    } else {
        const int visible = size * size - __builtin_popcount(search->wanted.hidden);
        face.merit = fit.score * visible * weight * fmin(1, fit.score / CLEAR_SCORE);
        candidates_add(search->found, &face);
    }
}

// Tries a block of cells at every place on a face of each size.
static void try_block(OutlineSearch *search, const Grid *block, int columns, int rows)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        for (int left = 0; left + columns <= size; left++)
            for (int top = 0; top + rows <= size; top++)
                try_grid(search, grid_recounted(*block, -left, -top, 1), size);
}

static void try_box(OutlineSearch *search, const PixelBox *box)
{
    const double(*sides)[2] = box->sides;
    const double lengths[] = {hypot(sides[0][0], sides[0][1]), hypot(sides[1][0], sides[1][1])};
    for (int columns = 1; columns <= SIZE_LARGEST; columns++)
        for (int rows = 1; rows <= SIZE_LARGEST; rows++) {
            const double wide = (lengths[0] + EDGE_PIXELS) / columns;
            const double high = (lengths[1] + EDGE_PIXELS) / rows;
            if (fmin(wide, high) <
                fmax(LEAST_PITCH_PIXELS, fmax(wide, high) / MOST_CELL_ELONGATION))
                continue;
            Grid block = {0};
            for (size_t axis = 0; axis < 2; axis++) {
                double *h = &block.h[3 * axis];
                h[0] = sides[0][axis] * wide / lengths[0];
                h[1] = sides[1][axis] * high / lengths[1];
                h[2] = (axis ? box->y : box->x) - (h[0] * (columns - 1) + h[1] * (rows - 1)) / 2;
            }
            try_block(search, &block, columns, rows);
        }
}

static double area_of(const PixelBox *box)
{
    return box->sides[0][0] * box->sides[1][1] - box->sides[0][1] * box->sides[1][0];
}

// Patches that are large and fill their boxes well are kept first.
static double worth_of(const PixelBox *box)
{
    return sqrt(area_of(box)) * pow(box->fullness, 4);
}

static void keep_box(void *context, const PixelBox *box)
{
    OutlineSearch *search = context;
    if (box->fullness < LEAST_FULLNESS)
        return;
    const double side = sqrt(area_of(box));
    PixelBox *rival = NULL;
    for (PixelBox *known = search->boxes; known < search->boxes + search->count; known++) {
        // The same patch is found at several thresholds.
        if (hypot(known->x - box->x, known->y - box->y) < side / 8 &&
            fabs(sqrt(area_of(known)) - side) < side / 6) {
            rival = known;
            break;
        }
        if (search->count == BOXES_MAX && (!rival || worth_of(known) < worth_of(rival)))
            rival = known;
    }
    if (!rival)
        search->boxes[search->count++] = *box;
    else if (worth_of(box) > worth_of(rival))
        *rival = *box;
}

static bool try_patches(OutlineSearch *search, Error *error)
{
    const Picture *picture = search->picture;
    uint8_t *strength = memory_new((size_t)picture->width, (size_t)picture->height, error);
    bool ok = strength && opencv_edge_strength(picture, strength, error);
    for (int limit = LEAST_EDGE; ok && limit <= MOST_EDGE; limit += limit / 2)
        ok = opencv_flat_boxes(strength, picture->width, picture->height, limit, LEAST_AREA,
                               keep_box, search, error);
    free(strength);
    for (int i = 0; ok && i < search->count; i++)
        try_box(search, &search->boxes[i]);
    return ok;
}

bool outline_search_patches(const Picture *picture, FaceWanted wanted, Candidates *found,
                            Error *error)
{
    OutlineSearch search = {
        .original = picture, .picture = picture, .shrink = 1, .wanted = wanted, .found = found};
    const int shrink = (int)ceil(fmax(picture->width, picture->height) / WORKING_SIDE);
    if (shrink == 1 || picture->width < shrink || picture->height < shrink)
        return try_patches(&search, error);
    Picture cropped = *picture; // whole factors are the quickest
    cropped.width -= cropped.width % shrink;
    cropped.height -= cropped.height % shrink;
    Picture shrunk = {0};
    search.picture = &shrunk;
    search.shrink = shrink;
    const bool ok =
        opencv_resize(&cropped, cropped.width / shrink, cropped.height / shrink, &shrunk, error) &&
        try_patches(&search, error);
    picture_release(&shrunk);
    return ok;
}

static void check_outline(const OutlineSearch *search, FaceCandidate *face)
{
    if (face->merit <= 0)
        return;
    Grid grid = grid_upright(face->grid, face->size);
    const FittedOutline fit =
        outline_fit_grid(search->picture, &grid, face->size, search->wanted.hidden);
    face->has_outline = fit.score > 0;
    if (!face->has_outline && !(face->is_whole && face->score > CLEAR_SCORE))
        face->merit *= NO_OUTLINE_SHARE;
}

// A lattice may be a part of a larger face, or may have slipped by a row or a column.
static void try_around(OutlineSearch *search, const FaceCandidate *face)
{
    for (int size = face->size; size <= SIZE_LARGEST; size++) {
        const int slip = size == face->size && !face->has_outline;
        for (int left = -slip; left <= size - face->size + slip; left++)
            for (int top = -slip; top <= size - face->size + slip; top++)
                try_grid(search, grid_recounted(face->grid, -left, -top, 1), size);
    }
}

void outline_check_lattices(const Picture *picture, FaceWanted wanted, Candidates *found)
{
    OutlineSearch search = {
        .original = picture, .picture = picture, .shrink = 1, .wanted = wanted, .found = found};
    check_outline(&search, &found->oblique);
    for (int size = SIZE_LARGEST; size >= SIZE_SMALLEST; size--) {
        check_outline(&search, &found->best[size]);
        const FaceCandidate lattice = found->best[size];
        if (lattice.merit > 0)
            try_around(&search, &lattice);
    }
}

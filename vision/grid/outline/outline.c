// Merged stickers make a patch whose enclosing parallelogram is a whole number of cells each way.
// So each patch is tried as every such block, at every place on a face of every size. fit.c moves
// each of those rough grids onto the picture's edges, and judges it.
#include "vision/grid/outline/outline.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "vision/grid/outline/fit.h"

enum { WORKING_SIDE = 480, BOXES_MAX = 48, LEAST_AREA = 64, LEAST_EDGE = 6, MOST_EDGE = 70 };

static const double EDGE_PIXELS = 3.5; // a patch is this much smaller than its cells
static const double LEAST_FULLNESS = 0.5;
static const double LEAST_PITCH_PIXELS = 9;
static const double MOST_CELL_ELONGATION = 1.6;
static const double LEAST_SQUARE_SIDE = 0.25; // of the picture's shorter side

typedef struct {
    const Picture *original;
    Picture picture; // the original, or a shrunk copy
    double shrink;
    bool is_thorough;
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

// Returns the grid with its first cell so many columns and rows further back.
static Grid moved_back(Grid grid, int columns, int rows)
{
    double *h = grid.h;
    h[2] -= columns * h[0] + rows * h[1];
    h[5] -= columns * h[3] + rows * h[4];
    const double depth = 1 - columns * h[6] - rows * h[7];
    for (int i = 0; i < 8; i++)
        h[i] /= depth;
    return grid;
}

static void try_grid(OutlineSearch *search, Grid grid, int size)
{
    const FittedOutline fit = outline_fit_grid(&search->picture, &grid, size);
    grid = scaled(grid, search->shrink);
    const double weight = window_weight(search->original, &grid, size);
    const FaceCandidate face = {.grid = grid, .merit = fit.score * weight};
    Candidates *found = search->found;
    if (face.merit > found->best[size].merit && (fit.is_flawless || search->is_thorough))
        found->best[size] = face;
    if (face.merit > found->oblique.merit && grid_is_oblique(&grid, size))
        found->oblique = face;
    const Point2 middle = {search->original->width / 2.0, search->original->height / 2.0};
    Grid *square = &found->squares[size];
    if (fit.is_plain_square && size * weight * weight > LEAST_SQUARE_SIDE &&
        grid_reaches(&grid, size, middle, size / 2.0) && !grid_is_oblique(&grid, size) &&
        grid_pitch(&grid, 0, 0) > grid_pitch(square, 0, 0))
        *square = grid;
}

// Tries a block of cells at every place on each face that has `least` or more stickers a side.
static void try_block(OutlineSearch *search, const Grid *block, int columns, int rows, int least)
{
    for (int size = least; size <= SIZE_LARGEST; size++)
        for (int left = 0; left + columns <= size; left++)
            for (int top = 0; top + rows <= size; top++)
                try_grid(search, moved_back(*block, left, top), size);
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
            try_block(search, &block, columns, rows, SIZE_SMALLEST);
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
    const Picture *picture = &search->picture;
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

bool outline_search(const Picture *picture, bool is_thorough, Candidates *found, Error *error)
{
    OutlineSearch search = {.original = picture,
                            .picture = *picture,
                            .shrink = 1,
                            .is_thorough = is_thorough,
                            .found = found};
    const int shrink = (int)ceil(fmax(picture->width, picture->height) / WORKING_SIDE);
    Picture shrunk = {0};
    bool ok = true;
    if (is_thorough && shrink > 1 && picture->width >= shrink && picture->height >= shrink) {
        Picture cropped = *picture;
        cropped.width -= picture->width % shrink;
        cropped.height -= picture->height % shrink;
        ok = opencv_resize(&cropped, cropped.width / shrink, cropped.height / shrink, &shrunk,
                           error);
        search.picture = shrunk;
        search.shrink = shrink;
    }
    for (int size = SIZE_LARGEST - 1; ok && size >= SIZE_SMALLEST; size--)
        if (found->best[size].merit > 0) {
            const Grid part = scaled(found->best[size].grid, 1 / search.shrink);
            try_block(&search, &part, size, size, size + 1);
        }
    ok = ok && (!is_thorough || try_patches(&search, error));
    picture_release(&shrunk);
    return ok;
}

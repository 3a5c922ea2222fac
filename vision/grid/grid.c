// Finds the grid of a face by blob detection and lattice growing.
//
// search/blobs.c finds patches that are shaped like stickers. Each pair of neighbouring blobs
// suggests a lattice, which search/lattice.c grows while it fits a homography. search/window.c
// scores each square window of that lattice as a face, and the best is kept. This works because
// clutter has many blobs but seldom a regular array of alike ones, and because one good pair of
// stickers is enough to predict where the others are. If no face is clear, other scales are tried.
// Where neighbours of one colour merge there are too few blobs, and outline/ looks for the face.
// choice/ then rules out the candidates that only look like one face.
#include "vision/grid/grid.h"

#include "common/base/memory.h"
#include "vision/grid/outline/outline.h"
#include "vision/grid/search/window.h"
#include "vision/refusal/picture_fault.h"

#include <math.h>
#include <string.h>

// The scales and edge thresholds to try, in order. The first is quick, and enough for a clear
// picture. Coarse views see through noise and blur, and the fine one finds small stickers and thin
// seams.
static const BlobView VIEWS[] = {
    {.shrink = 1, .least_edge = 13, .most_edge = 30},
    {.shrink = 2, .least_edge = 4, .most_edge = 80, .through_glare = true},
    {.shrink = 1, .least_edge = 4, .most_edge = 80, .through_glare = true},
    {.shrink = 0.5, .least_edge = 6, .most_edge = 80},
    {.shrink = 4, .least_edge = 4, .most_edge = 80},
};
// Four blobs in a square are common in clutter, so only large and clear ones end a search.
static const double CLEAR_2X2_MERIT = 1.3;

const char GRID_SEVERAL_FACES[] = "this shows several faces, from an edge or a corner of the cube; "
                                  "show one face, squarely from the front";

typedef struct {
    const Picture *picture;
    FaceWanted wanted;
    Candidates found;
    Blobs blobs;
    bool is_used[BLOBS_MAX]; // a member of a whole face, from which nothing new would grow
} GridSearch;

static void try_windows(GridSearch *search, const Lattice *lattice, int size)
{
    for (int i = 0; i < size * size; i++) {
        const Window window = {LATTICE_REACH - i / size, LATTICE_REACH - i % size, size};
        const FaceCandidate candidate =
            window_score(search->picture, lattice, window, search->wanted.hidden,
                         search->found.best[size].merit);
        candidates_add(&search->found, &candidate);
        for (int place = 0; candidate.is_whole && size == SIZE_4X4X4 && place < size * size;
             place++)
            if (lattice_blob(lattice, window, place))
                search->is_used[lattice_blob(lattice, window, place) - search->blobs.items] = true;
    }
}

static void try_lattice(GridSearch *search, const Blob *seed, Point2 across, Point2 down)
{
    const Lattice lattice = lattice_grow(&search->blobs, seed, across, down);
    if (lattice.count < 3)
        return;
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        if (!search->wanted.size || size == search->wanted.size)
            try_windows(search, &lattice, size);
}

// Grows lattices from two neighbours in a row. Rows are at right angles to columns, unless the face
// is seen at a slant; the stickers' shape then gives the angle.
static void try_pair(GridSearch *search, const Blob *seed, const Blob *next)
{
    const Point2 across = {next->x - seed->x, next->y - seed->y};
    if (across.x < fabs(across.y) / 2 || !lattice_may_join(seed, next))
        return;
    const Point2 square = {-across.y, across.x};
    const double xy = seed->xy + next->xy;
    const Point2 slanted = {((seed->xx + next->xx) * square.x + xy * square.y) / 2,
                            (xy * square.x + (seed->yy + next->yy) * square.y) / 2};
    try_lattice(search, seed, across, square);
    if (point2_distance(square, slanted) > 0.08 * hypot(across.x, across.y))
        try_lattice(search, seed, across, slanted);
}

static bool is_done(const GridSearch *search)
{
    const FaceCandidate *face = candidates_likeliest(&search->found);
    return face->is_whole && (face->size > SIZE_SMALLEST ||
                              (face->merit > CLEAR_2X2_MERIT &&
                               (search->wanted.size || face->grid.fill > CLEAR_2X2_FILL)));
}

static bool search_views(GridSearch *search, Error *error)
{
    const Blobs *blobs = &search->blobs;
    for (size_t view = 0; view < COUNT_OF(VIEWS) && !is_done(search); view++) {
        if (!blobs_find(search->picture, VIEWS[view], &search->blobs, error))
            return false;
        memset(search->is_used, 0, sizeof search->is_used);
        for (int seed = 0; seed < blobs->count; seed++)
            for (int next = 0; next < blobs->count && !search->is_used[seed]; next++)
                try_pair(search, &blobs->items[seed], &blobs->items[next]);
    }
    return true;
}

// Whether the likeliest face leaves nothing for the slow search of patches to find. Four stickers
// may be a part of a larger face, or lie on two faces.
static bool is_settled(const GridSearch *search)
{
    const FaceCandidate *face = candidates_likeliest(&search->found);
    const bool is_clear = face->has_outline && face->score > CLEAR_SCORE;
    if (face->size > SIZE_SMALLEST || search->wanted.size)
        return is_clear || face->is_whole;
    return is_clear && choice_make(search->picture, &search->found).merit[face->size] > 0;
}

static bool search_picture(GridSearch *search, Error *error)
{
    if (!search_views(search, error))
        return false;
    outline_check_lattices(search->picture, search->wanted, &search->found);
    return is_settled(search) ||
           outline_search_patches(search->picture, search->wanted, &search->found, error);
}

bool grid_find_any(const Picture *picture, Grids *grids, Error *error)
{
    GridSearch search = {.picture = picture};
    const bool ok = search_picture(&search, error);
    *grids = ok ? choice_make(picture, &search.found) : (Grids){0};
    return ok;
}

bool grids_fit(const Grids *grids, int size)
{
    return grids->merit[size] > 0 || grids->is_plain_square[size];
}

bool grid_find(const Picture *picture, int size, unsigned hidden, Grid *grid, Error *error)
{
    GridSearch search = {.picture = picture, .wanted = {size, hidden}};
    if (!search_picture(&search, error))
        return false;
    const FaceCandidate *face = choice_of_size(picture, &search.found, size);
    if (!face)
        return FAIL(error, ERROR_FAILED, "found no %dx%d grid of stickers; %s", size, size,
                    picture_fault_of_missing_face(picture));
    *grid = grid_upright(face->grid, size);
    return true;
}

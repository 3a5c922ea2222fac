// Finds the grid of a face by blob detection and lattice growing.
//
// search/blobs.c finds patches that are shaped like stickers. Each pair of neighbouring blobs
// suggests a lattice, which search/lattice.c grows while it fits a homography. search/window.c
// scores each square window of that lattice as a face, and the best is kept. This works because
// clutter has many blobs but seldom a regular array of alike ones, and because one good pair of
// stickers is enough to predict where the others are. If no face is clear, other scales are tried.
// Where neighbours of one colour merge there are too few blobs, and outline/ looks for the face.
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

const char GRID_SEVERAL_FACES[] =
    "this shows the cube from an edge or a corner; show one face, squarely from the front";

typedef struct {
    const Picture *picture;
    int size; // 0 for any
    unsigned hidden;
    Candidates found;
    Blobs blobs;
    bool is_used[BLOBS_MAX]; // a member of a whole face, from which nothing new would grow
} GridSearch;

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

static Grid most_upright(Grid grid, int size)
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

static void try_windows(GridSearch *search, const Lattice *lattice, int size)
{
    for (int i = 0; i < size * size; i++) {
        const Window window = {LATTICE_REACH - i / size, LATTICE_REACH - i % size, size};
        const FaceCandidate candidate = window_score(
            search->picture, lattice, window, search->hidden, search->found.best[size].merit);
        if (candidate.merit > search->found.best[size].merit)
            search->found.best[size] = candidate;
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
        if (!search->size || size == search->size)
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
    const FaceCandidate *best = search->found.best;
    int size = SIZE_LARGEST;
    for (int other = SIZE_SMALLEST; other < SIZE_LARGEST; other++)
        size = best[other].merit > best[size].merit ? other : size;
    return best[size].is_whole &&
           (size > SIZE_SMALLEST || (best[size].merit > CLEAR_2X2_MERIT &&
                                     (search->size || best[size].grid.fill > CLEAR_2X2_FILL)));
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

static bool is_settled(const GridSearch *search)
{
    const FaceCandidate *best = search->found.best;
    return is_done(search) &&
           (best[SIZE_SMALLEST].merit < fmax(best[3].merit, best[SIZE_LARGEST].merit) ||
            choice_is_sure_2x2(search->picture, &best[SIZE_SMALLEST]));
}

bool grid_find_any(const Picture *picture, Grids *grids, Error *error)
{
    GridSearch search = {.picture = picture};
    *grids = (Grids){0};
    if (!search_views(&search, error) ||
        !outline_search(picture, !is_settled(&search), &search.found, error))
        return false;
    choice_make(picture, &search.found, grids);
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        grids->grid[size] = most_upright(grids->grid[size], size);
    return true;
}

bool grids_fit(const Grids *grids, int size)
{
    return grids->merit[size] > 0 || grids->is_plain_square[size];
}

bool grid_find(const Picture *picture, int size, unsigned hidden, Grid *grid, Error *error)
{
    GridSearch search = {.picture = picture, .size = size, .hidden = hidden};
    if (!search_views(&search, error))
        return false;
    *grid = most_upright(search.found.best[size].grid, size);
    return search.found.best[size].merit > 0 ||
           FAIL(error, ERROR_FAILED, "found no %dx%d grid of stickers; %s", size, size,
                picture_fault_of_missing_face(picture));
}

// Fits a homography to the middles of a face's patches.
#include "calibration/cameras/outline.h"

enum { AREA_MAX = SIZE_LARGEST * SIZE_LARGEST, LEAST_STICKERS = 6 };

static const double MOST_MISS = 0.15; // of the pitch

typedef struct {
    int count;
    Point2 places[AREA_MAX], pixels[AREA_MAX];
} FaceMiddles;

bool outline_is_usable(const Grid *grid, int size)
{
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? size - 0.5 : -0.5;
        const double y = corner & 2 ? size - 0.5 : -0.5;
        if (grid->h[6] * x + grid->h[7] * y + 1 <= 0.01)
            return false;
    }
    return true;
}

// Fingers may cover one sticker of a 2x2x2 in every grip. It lies across from the opposite one.
static void infer_fourth(FaceMiddles *middles)
{
    Point2 place = {2, 2};
    for (int i = 0; i < 3; i++)
        place = (Point2){place.x - middles->places[i].x, place.y - middles->places[i].y};
    Point2 pixel = {0};
    for (int i = 0; i < 3; i++) {
        const int sign = point2_distance(middles->places[i], place) > 1.1 ? -1 : 1;
        pixel =
            (Point2){pixel.x + sign * middles->pixels[i].x, pixel.y + sign * middles->pixels[i].y};
    }
    middles->places[3] = place;
    middles->pixels[3] = pixel;
    middles->count = 4;
}

// Returns the middle that the grid misses most, or -1 if it is near them all.
static int worst_middle(const FaceMiddles *middles, const Grid *grid)
{
    int worst = -1;
    double most = MOST_MISS * point2_distance(grid_project(grid, 0, 0), grid_project(grid, 1, 0));
    for (int i = 0; i < middles->count; i++) {
        const Point2 place = middles->places[i];
        const double miss =
            point2_distance(grid_project(grid, place.x, place.y), middles->pixels[i]);
        worst = miss > most ? i : worst;
        most = fmax(most, miss);
    }
    return worst;
}

// A sticker that is partly covered has its middle in the wrong place, and is left out.
static bool fit_face(FaceMiddles *middles, int size, Grid *grid)
{
    if (size == SIZE_SMALLEST && middles->count == 3)
        infer_fourth(middles);
    if (middles->count < LEAST_STICKERS && middles->count < size * size)
        return false;
    while (grid_fit(middles->places, middles->pixels, middles->count, grid)) {
        const int worst = worst_middle(middles, grid);
        if (worst < 0 || middles->count <= LEAST_STICKERS)
            return outline_is_usable(grid, size);
        middles->count--;
        middles->places[worst] = middles->places[middles->count];
        middles->pixels[worst] = middles->pixels[middles->count];
    }
    return false;
}

void outline_fit(CalibratedCamera *camera, int width, int height)
{
    const int size = camera->view.size;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        FaceMiddles middles = {0};
        for (int row = 0, place = (int)face * size * size; row < size; row++)
            for (int column = 0; column < size; column++, place++) {
                if (!view_sees(&camera->view, place))
                    continue;
                const Point2 share = patch_middle(&camera->view.patches[place]);
                middles.places[middles.count] = (Point2){column, row};
                middles.pixels[middles.count++] =
                    (Point2){share.x * width - 0.5, share.y * height - 0.5};
            }
        camera->has_grid[face] = fit_face(&middles, size, &camera->grids[face]);
    }
}

// Makes patches from the pixels that follow each place. A patch keeps to the inner part of them, so
// that it still shows its sticker when the cube sits a little differently.
#include "vision/view/locate.h"

#include "common/base/memory.h"
#include "vision/view/pixels/centres.h"
#include "vision/view/pixels/owners.h"

#include <string.h>

enum { LEAST_PIXELS = 3 };

// A place is seen if its best pixels correlate so well that the log odds of that happening by
// chance are under -CHANCE, and at least by LEAST_PEAK.
static const double CHANCE = 15;
static const double LEAST_PEAK = 0.8;
static const double PEAK_WIDTH = 0.1; // how much less than its best a place's pixel may correlate
static const double INNER_SHARE = 0.4;

typedef struct {
    int pixel;
    float rank;
} RankedPixel;

// Returns the correlation that the pixel and two of its neighbours of the same place all reach.
static float shared_correlation(const PixelOwners *owners, int x, int y)
{
    const int pixel = y * owners->width + x;
    float best[2] = {0};
    for (const int *step = (const int[]){-1, 1, -owners->width, owners->width, 0}; *step; step++) {
        const bool is_alike = owners->places[pixel + *step] == owners->places[pixel];
        const float correlation = is_alike ? owners->correlations[pixel + *step] : 0;
        best[1] = fmaxf(best[1], fminf(best[0], correlation));
        best[0] = fmaxf(best[0], correlation);
    }
    return fminf(best[1], owners->correlations[pixel]);
}

// Zeroes the correlation of each pixel that is not among the best of a seen place.
static void keep_best(PixelOwners *owners)
{
    float peaks[STICKERS_MAX] = {0};
    for (int y = 1; y < owners->height - 1; y++)
        for (int x = 1; x < owners->width - 1; x++) {
            const int pixel = y * owners->width + x;
            float *peak = &peaks[owners->places[pixel]];
            if (owners->correlations[pixel] > *peak)
                *peak = fmaxf(*peak, shared_correlation(owners, x, y));
        }
    // A series has two numbers for each picture, less its mean.
    const double by_chance = sqrt(1 - exp(-CHANCE / fmax(1, owners->pictures - 1)));
    for (int pixel = 0; pixel < owners->width * owners->height; pixel++) {
        const double peak = peaks[owners->places[pixel]];
        if (peak < fmax(LEAST_PEAK, by_chance) || owners->correlations[pixel] < peak - PEAK_WIDTH)
            owners->correlations[pixel] = 0;
    }
}

// Fills `depths` with each kept pixel's city-block distance from the edge of its place.
static void measure_depths(const PixelOwners *owners, int *depths)
{
    const int width = owners->width;
    const int count = width * owners->height;
    for (int pixel = 0; pixel < count; pixel++)
        depths[pixel] = owners->correlations[pixel] > 0 ? width : 0;
    for (int i = 0; i < 2 * count; i++) {
        const int back = i < count ? -1 : 1;
        const int pixel = i < count ? i : 2 * count - 1 - i;
        for (int axis = 0; depths[pixel] && axis < 2; axis++) {
            const int x = pixel % width + (axis ? 0 : back);
            const int y = pixel / width + (axis ? back : 0);
            const bool is_inside = x >= 0 && x < width && y >= 0 && y < owners->height &&
                                   owners->places[y * width + x] == owners->places[pixel];
            const int depth = 1 + (is_inside ? depths[y * width + x] : 0);
            depths[pixel] = depth < depths[pixel] ? depth : depths[pixel];
        }
    }
}

static int compare_ranks(const void *one, const void *other)
{
    const RankedPixel *first = one;
    const RankedPixel *second = other;
    const int order = (first->rank < second->rank) - (first->rank > second->rank);
    return order ? order : first->pixel - second->pixel;
}

// `ranked` has room for every pixel.
static Patch patch_of(const PixelOwners *owners, const int *depths, int place, RankedPixel *ranked)
{
    const int pixels = owners->width * owners->height;
    int count = 0;
    for (int pixel = 0; pixel < pixels; pixel++)
        if (owners->places[pixel] == place && depths[pixel])
            ranked[count++] =
                (RankedPixel){pixel, (float)depths[pixel] + owners->correlations[pixel]};
    Patch patch = {.area = (float)count / (float)pixels};
    if (count < LEAST_PIXELS)
        return (Patch){0};
    qsort(ranked, (size_t)count, sizeof *ranked, compare_ranks);
    const double inner = fmax(LEAST_PIXELS, INNER_SHARE * count);
    // The points are spread within their pixels too, for when a larger picture is sampled.
    for (int i = 0; i < PATCH_POINTS; i++) {
        const div_t at = div(ranked[(int)(i * inner / PATCH_POINTS)].pixel, owners->width);
        patch_add(&patch, (Point2){(at.rem + (i % 3 + 1) / 4.0) / owners->width,
                                   (at.quot + (i / 3 % 3 + 1) / 4.0) / owners->height});
    }
    return patch;
}

static bool make_patches(PixelOwners *owners, View *view, Error *error)
{
    const size_t pixels = (size_t)owners->width * (size_t)owners->height;
    int *depths = memory_new(pixels, sizeof *depths, error);
    RankedPixel *ranked = memory_new(pixels, sizeof *ranked, error);
    const bool ok = depths && ranked;
    if (ok) {
        keep_best(owners);
        measure_depths(owners, depths);
        for (int place = 0; place < sticker_count(view->size); place++)
            view->patches[place] = patch_of(owners, depths, place, ranked);
    }
    free(depths);
    free(ranked);
    return ok;
}

bool view_locate(const Picture *pictures, const Cube *cubes, int count, View *view, Error *error)
{
    if (count < VIEW_LOCATE_LEAST || count > VIEW_EXAMPLES_MAX)
        return FAIL(error, ERROR_INPUT, "finding the stickers takes %d to %d pictures, not %d",
                    VIEW_LOCATE_LEAST, VIEW_EXAMPLES_MAX, count);
    for (int i = 1; i < count; i++)
        if (pictures[i].width != pictures->width || pictures[i].height != pictures->height)
            return FAIL(error, ERROR_INPUT, "the camera's pictures differ in size");
    memset(view, 0, sizeof *view);
    view->size = cubes->size;
    PixelOwners owners;
    const bool ok = pixel_owners_find(pictures, cubes, count, &owners, error) &&
                    make_patches(&owners, view, error);
    pixel_owners_release(&owners);
    if (ok)
        centres_locate(pictures, cubes, count, view);
    return ok;
}

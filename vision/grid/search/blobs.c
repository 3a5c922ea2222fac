// Finds blobs as the connected regions between edges, and filters them by their second moments.
// Many edge thresholds are tried, since no single one suits every sticker in a picture.
#include "vision/grid/search/blobs.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"

#include <math.h>

enum { WORKING_SIDE = 640, LEAST_AREA = 25 };

// Fullness is a region's area over that of a parallelogram with its covariance. A filled
// parallelogram or disc scores 1 or a little over; a dented shape scores less.
static const double LEAST_FULLNESS = 0.88;
static const double MOST_ELONGATION = 2.1;

static void add_if_sticker_shaped(void *context, const PixelRegion *region)
{
    Blobs *blobs = context;
    const double spread = sqrt(region->xx * region->yy - region->xy * region->xy);
    const double half_trace = (region->xx + region->yy) / 2;
    const double longest = half_trace + sqrt(fmax(0, half_trace * half_trace - spread * spread));
    if (region->area < LEAST_FULLNESS * 12 * spread || longest > MOST_ELONGATION * spread)
        return;
    const Blob blob = {.x = region->x,
                       .y = region->y,
                       .side = sqrt(region->area),
                       .xx = region->xx / spread,
                       .xy = region->xy / spread,
                       .yy = region->yy / spread};
    int place = blobs->count;
    int smallest = 0;
    for (int i = 0; i < blobs->count; i++) {
        const Blob *known = &blobs->items[i];
        // A patch is found at several thresholds, and the largest version is the most complete.
        if (fabs(known->x - blob.x) < blob.side / 3 && fabs(known->y - blob.y) < blob.side / 3 &&
            blob.side < 1.8 * known->side && known->side < 1.8 * blob.side)
            place = i;
        smallest = known->side < blobs->items[smallest].side ? i : smallest;
    }
    if (place < blobs->count && blobs->items[place].side > blob.side)
        return;
    if (place == BLOBS_MAX && blobs->items[smallest].side >= blob.side)
        return;
    blobs->items[place == BLOBS_MAX ? smallest : place] = blob;
    blobs->count += place == blobs->count && place < BLOBS_MAX;
}

double blob_squared_length(const Blob *blob, double x, double y)
{
    return blob->yy * x * x - 2 * blob->xy * x * y + blob->xx * y * y;
}

static bool add_blobs(const Picture *picture, BlobView view, Blobs *blobs, Error *error)
{
    uint8_t *strength = memory_new((size_t)picture->width, (size_t)picture->height, error);
    bool ok = strength && opencv_edge_strength(picture, strength, error);
    for (int limit = view.least_edge; ok && limit <= view.most_edge; limit += limit / 2)
        ok = opencv_flat_regions(strength, picture->width, picture->height, limit, LEAST_AREA,
                                 add_if_sticker_shaped, blobs, error);
    free(strength);
    return ok;
}

bool blobs_find(const Picture *picture, BlobView view, Blobs *blobs, Error *error)
{
    blobs->count = 0;
    // Whole factors are the quickest.
    const double shrink = view.shrink * ceil(fmax(picture->width, picture->height) / WORKING_SIDE);
    const int width = (int)fmax(1, round(picture->width / shrink));
    const int height = (int)fmax(1, round(picture->height / shrink));
    Picture shrunk = {0};
    Picture pure = {0};
    const Picture *working = shrink == 1 ? picture : &shrunk;
    bool ok = shrink == 1 || opencv_resize(picture, width, height, &shrunk, error);
    if (ok && view.through_glare)
        ok = opencv_remove_glare(working, &pure, error) && add_blobs(&pure, view, blobs, error);
    ok = ok && add_blobs(working, view, blobs, error);
    for (Blob *blob = blobs->items; blob < blobs->items + blobs->count; blob++) {
        blob->x = (blob->x + 0.5) * picture->width / width - 0.5;
        blob->y = (blob->y + 0.5) * picture->height / height - 0.5;
        blob->side *= shrink;
    }
    picture_release(&shrunk);
    picture_release(&pure);
    return ok;
}

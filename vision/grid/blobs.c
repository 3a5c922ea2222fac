// Looks for flat regions at many strengths of edge, since no one limit suits every sticker in a
// picture, let alone every picture.
#include "vision/grid/blobs.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"

#include <math.h>

enum { WORKING_SIDE = 640, LEAST_AREA = 25, FIRST_LIMIT = 4, LAST_LIMIT = 80 };

// A filled parallelogram or disc scores 1 or a little over; dents score less.
static const double LEAST_FULLNESS = 0.88;
static const double MOST_ELONGATION = 2.1;

static void consider(void *context, const Region *region)
{
    Blobs *blobs = context;
    const double spread = sqrt(region->xx * region->yy - region->xy * region->xy);
    const double half_trace = (region->xx + region->yy) / 2;
    const double longest = half_trace + sqrt(fmax(0, half_trace * half_trace - spread * spread));
    if (region->area < LEAST_FULLNESS * 12 * spread || longest > MOST_ELONGATION * spread)
        return;
    const Blob blob = {region->x,           region->y,           sqrt(region->area),
                       region->xx / spread, region->xy / spread, region->yy / spread};
    int place = blobs->count;
    int smallest = 0;
    for (int i = 0; i < blobs->count; i++) {
        const Blob *known = &blobs->items[i];
        // Limits rise, so a later find of the same patch is the more complete.
        if (fabs(known->x - blob.x) < blob.side / 3 && fabs(known->y - blob.y) < blob.side / 3 &&
            blob.side < 1.8 * known->side)
            place = i;
        smallest = known->side < blobs->items[smallest].side ? i : smallest;
    }
    if (place == BLOBS_MAX && blobs->items[smallest].side >= blob.side)
        return;
    blobs->items[place == BLOBS_MAX ? smallest : place] = blob;
    blobs->count += place == blobs->count && place < BLOBS_MAX;
}

double blob_squared_length(const Blob *blob, double x, double y)
{
    return blob->yy * x * x - 2 * blob->xy * x * y + blob->xx * y * y;
}

// Whole factors are the quickest.
double blobs_usual_shrink(const Picture *picture)
{
    return ceil(fmax(picture->width, picture->height) / WORKING_SIDE);
}

bool blobs_find(const Picture *picture, double shrink, Blobs *blobs, Error *error)
{
    blobs->count = 0;
    const int width = (int)fmax(1, round(picture->width / shrink));
    const int height = (int)fmax(1, round(picture->height / shrink));
    Picture shrunk = {0};
    uint8_t *strength = memory_new((size_t)width, (size_t)height, error);
    bool ok = strength && (shrink == 1 || opencv_shrink(picture, width, height, &shrunk, error)) &&
              opencv_edge_strength(shrink == 1 ? picture : &shrunk, strength, error);
    for (int limit = FIRST_LIMIT; ok && limit <= LAST_LIMIT; limit += limit / 2)
        ok =
            opencv_flat_regions(strength, width, height, limit, LEAST_AREA, consider, blobs, error);
    for (Blob *blob = blobs->items; blob < blobs->items + blobs->count; blob++) {
        blob->x = (blob->x + 0.5) * picture->width / width - 0.5;
        blob->y = (blob->y + 0.5) * picture->height / height - 0.5;
        blob->side *= shrink;
    }
    picture_release(&shrunk);
    free(strength);
    return ok;
}

// Finds the stickers that stand out on a plain face, by comparing each with the face's median.
//
// A plain face says so little about its colour and its light that the colour model can take a few
// stickers of another colour for noise. A single outlier is allowed, since it may be a logo. So are
// paler ones, which may be glare.
#include "vision/refusal/plain_face.h"

#include "vision/grid/median.h"

#include <math.h>

enum { AREA_MAX = SIZE_LARGEST * SIZE_LARGEST };

static const float LEAST_LEVEL = 100; // a darker channel varies too much with glare
static const float OUTLIER_SHARE = 0.75F; // an outlier has less in one channel, against the others

static bool is_deeper(const Reading *reading, const float median[3])
{
    float least = INFINITY;
    float most = 0;
    for (int channel = 0; channel < 3; channel++)
        if (median[channel] >= LEAST_LEVEL) {
            least = fminf(least, reading->rgb[channel] / median[channel]);
            most = fmaxf(most, reading->rgb[channel] / median[channel]);
        }
    return least < OUTLIER_SHARE * fminf(1, most);
}

static bool mark_frame(const Readings *readings, int frame, const Cube *seen, bool *doubtful)
{
    const Reading *own[AREA_MAX];
    int count = 0;
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++) {
        if (reading->frame != frame || count == AREA_MAX)
            continue;
        own[count++] = reading;
        if (seen->colour[reading->sticker] != seen->colour[own[0]->sticker])
            return false;
    }
    float median[3] = {0};
    for (int channel = 0; channel < 3 && count; channel++) {
        int levels[AREA_MAX];
        for (int i = 0; i < count; i++)
            levels[i] = (int)own[i]->rgb[channel];
        median[channel] = (float)median_of(levels, count);
    }
    int outliers = 0;
    for (int i = 0; i < count; i++)
        outliers += is_deeper(own[i], median);
    for (int i = 0; outliers > 1 && i < count; i++)
        doubtful[own[i]->sticker] |= is_deeper(own[i], median);
    return outliers > 1;
}

bool plain_face_mark_outliers(const Readings *readings, const Cube *seen, bool *doubtful)
{
    bool any = false;
    for (int frame = 0; frame < readings->frames; frame++)
        any |= mark_frame(readings, frame, seen, doubtful);
    return any;
}

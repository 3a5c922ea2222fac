// Tells the cube from its surroundings by hue, which a lamp's flicker does not change. The
// background has one hue at each pixel, and two where a finger comes and goes. A sticker has more.
#include "calibration/cameras/exposure/cube_mask.h"

#include <math.h>

enum { LEAST_HUES = 3, LEAST_PIXELS = 12, DARK_LEVEL = 64 };
enum { NOISE_LEVELS = 60 }; // is added to the sum of the channels, so that noise has no hue

static const double HUE_STEP = 0.09; // between two hues: the sum of the channels' changes of share

static bool is_same_hue(const uint8_t *one, const uint8_t *other)
{
    const double sum = NOISE_LEVELS + one[0] + one[1] + one[2];
    const double other_sum = NOISE_LEVELS + other[0] + other[1] + other[2];
    double change = 0;
    for (int channel = 0; channel < 3; channel++)
        change += fabs(one[channel] / sum - other[channel] / other_sum);
    return change < HUE_STEP;
}

static int count_hues(const Picture *pictures, int count, int x, int y)
{
    int hues = 0;
    for (int i = 0; i < count; i++) {
        bool is_new = true;
        for (int earlier = 0; earlier < i; earlier++)
            is_new &=
                !is_same_hue(picture_at(&pictures[i], x, y), picture_at(&pictures[earlier], x, y));
        hues += is_new;
    }
    return hues;
}

// Takes the rim off, where the background shows through, and with it any lone pixel of noise.
static void erode(CubeMask *mask)
{
    const CubeMask whole = *mask;
    *mask = (CubeMask){.width = whole.width, .height = whole.height};
    for (int y = 1; y + 1 < mask->height; y++)
        for (int x = 1; x + 1 < mask->width; x++) {
            mask->has[y][x] = whole.has[y][x] && whole.has[y - 1][x] && whole.has[y + 1][x] &&
                              whole.has[y][x - 1] && whole.has[y][x + 1];
            mask->count += mask->has[y][x];
        }
    if (mask->count < LEAST_PIXELS)
        *mask = (CubeMask){0};
}

void cube_mask_find(const Picture *pictures, int count, CubeMask *mask)
{
    *mask = (CubeMask){.width = pictures->width, .height = pictures->height};
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            mask->has[y][x] = count_hues(pictures, count, x, y) >= LEAST_HUES;
    erode(mask);
}

void cube_mask_find_dark(const Picture *picture, CubeMask *mask)
{
    *mask = (CubeMask){.width = picture->width, .height = picture->height};
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++) {
            const uint8_t *rgb = picture_at(picture, x, y);
            mask->has[y][x] = rgb[0] < DARK_LEVEL && rgb[1] < DARK_LEVEL && rgb[2] < DARK_LEVEL;
        }
    erode(mask);
}

MaskBounds cube_mask_bounds(const CubeMask *mask, const Picture *picture)
{
    if (!mask->count)
        return (MaskBounds){0, 0, picture->width, picture->height};
    MaskBounds box = {mask->width, mask->height, 0, 0};
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            if (mask->has[y][x])
                box = (MaskBounds){x < box.left ? x : box.left, y < box.top ? y : box.top,
                                   x < box.right ? box.right : x + 1, y + 1};
    return (MaskBounds){
        box.left * picture->width / mask->width, box.top * picture->height / mask->height,
        box.right * picture->width / mask->width, box.bottom * picture->height / mask->height};
}

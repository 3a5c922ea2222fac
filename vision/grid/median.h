// Robust averages of pixels, which a logo or a spot of glare does not move.
#pragma once

#include <stdint.h>

enum { MEDIAN_PIXELS_MAX = 169 };

// Returns the median of values that are not negative; of an even count, the upper one. It is built
// from its highest bit down, which needs no sorting and suits vector instructions.
static inline int median_of(const int *values, int count)
{
    int bits = 1;
    for (int i = 0; i < count; i++)
        bits |= values[i];
    int median = 0;
    for (int bit = 1 << (31 - __builtin_clz((unsigned)bits)); bit; bit /= 2) {
        int above = 0;
        for (int i = 0; i < count; i++)
            above += values[i] >= median + bit;
        median += 2 * above >= count ? bit : 0;
    }
    return median;
}

// Fills `rgb` with the mean of the half of the pixels that lie nearest to their median colour.
// `count` is 1 to MEDIAN_PIXELS_MAX.
void median_trimmed_mean(const uint8_t *const *pixels, int count, float rgb[3]);

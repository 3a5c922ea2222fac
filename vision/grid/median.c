// The trimmed mean of pixels. Distances between colours are sums over the channels.
#include "vision/grid/median.h"

#include <stdlib.h>

void median_trimmed_mean(const uint8_t *const *pixels, int count, float rgb[3])
{
    int distances[MEDIAN_PIXELS_MAX] = {0};
    for (int channel = 0; channel < 3; channel++) {
        int levels[MEDIAN_PIXELS_MAX];
        for (int i = 0; i < count; i++)
            levels[i] = pixels[i][channel];
        const int median = median_of(levels, count);
        for (int i = 0; i < count; i++)
            distances[i] += abs(levels[i] - median);
    }
    const int furthest = median_of(distances, count);
    double sums[3] = {0};
    double kept = 0;
    for (int i = 0; i < count; i++)
        if (distances[i] <= furthest) {
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixels[i][channel];
            kept++;
        }
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (float)(sums[channel] / kept);
}

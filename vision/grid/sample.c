// Samples one sticker by a trimmed mean: the mean of the half of its pixels that lie nearest their
// median.
#include "vision/grid/sample.h"

#include <math.h>
#include <stdlib.h>

enum { ACROSS = 13, SAMPLES_MAX = ACROSS * ACROSS, KEYS = 3 * 255 + 1 };

static int within(double value, int count)
{
    return value >= count - 1 ? count - 1 : value > 0 ? (int)lrint(value) : 0;
}

const uint8_t *grid_pixel(const Grid *grid, const Picture *picture, double column, double row)
{
    const Point2 point = grid_project(grid, column, row);
    return picture_at(picture, within(point.x, picture->width), within(point.y, picture->height));
}

// As wide as is safe: the more of a sticker is sampled, the less of that a logo can cover.
double grid_sample_width(const Grid *grid)
{
    return fmin(0.68, fmax(0.45, 0.85 * grid->fill));
}

static int median_of(const int *keys, int count)
{
    uint8_t histogram[KEYS] = {0};
    for (int i = 0; i < count; i++)
        histogram[keys[i]]++;
    int median = 0;
    for (int below = histogram[0]; below <= count / 2;)
        below += histogram[++median];
    return median;
}

void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3])
{
    const double width = grid_sample_width(grid);
    const uint8_t *pixels[SAMPLES_MAX];
    int count = 0;
    for (int i = 0; i < SAMPLES_MAX; i++) {
        const int down = i / ACROSS;
        const double x = i % ACROSS / (ACROSS - 1.0) - 0.5;
        const double y = down / (ACROSS - 1.0) - 0.5;
        if (fabs(x) + fabs(y) < 0.8) // stickers have round corners
            pixels[count++] = grid_pixel(grid, picture, column + width * x, row + width * y);
    }
    int distances[SAMPLES_MAX] = {0};
    for (int channel = 0; channel < 3; channel++) {
        int levels[SAMPLES_MAX];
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

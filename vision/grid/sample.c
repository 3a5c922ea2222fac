// Samples one sticker: the mean of the half of its pixels that lie nearest their median.
#include "vision/grid/grid.h"

#include <math.h>
#include <stdlib.h>

enum { ACROSS = 9, SAMPLES = ACROSS * ACROSS, KEPT = SAMPLES / 2 + 1 };

static const double WIDTH = 0.5; // of the pitch

typedef struct {
    int key;
    const uint8_t *pixel;
} Sample;

static int by_key(const void *one, const void *other)
{
    return ((const Sample *)one)->key - ((const Sample *)other)->key;
}

static int within(double value, int count)
{
    return (int)fmin(count - 1, fmax(0, round(value)));
}

void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3])
{
    Sample samples[SAMPLES];
    for (int down = 0; down < ACROSS; down++)
        for (int across = 0; across < ACROSS; across++) {
            const Spot spot = grid_spot(grid, column + WIDTH * (across / (ACROSS - 1.0) - 0.5),
                                        row + WIDTH * (down / (ACROSS - 1.0) - 0.5));
            samples[down * ACROSS + across].pixel = picture_at(
                picture, within(spot.x, picture->width), within(spot.y, picture->height));
        }
    int median[3];
    for (int channel = 0; channel < 3; channel++) {
        for (int i = 0; i < SAMPLES; i++)
            samples[i].key = samples[i].pixel[channel];
        qsort(samples, SAMPLES, sizeof *samples, by_key);
        median[channel] = samples[SAMPLES / 2].key;
    }
    for (int i = 0; i < SAMPLES; i++) {
        samples[i].key = 0;
        for (int channel = 0; channel < 3; channel++)
            samples[i].key += abs(samples[i].pixel[channel] - median[channel]);
    }
    qsort(samples, SAMPLES, sizeof *samples, by_key);
    for (int channel = 0; channel < 3; channel++) {
        int sum = 0;
        for (int i = 0; i < KEPT; i++)
            sum += samples[i].pixel[channel];
        rgb[channel] = (float)sum / KEPT;
    }
}

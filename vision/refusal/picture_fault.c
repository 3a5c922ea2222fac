// Judges a picture by the histograms of its levels and of its edges, on a coarse grid of pixels.
#include "vision/refusal/picture_fault.h"

#include <stdlib.h>

enum { LEVELS = 256, SAMPLES_ACROSS = 160 };
// Levels from 0 to 255. A cube that fills a fiftieth of the picture is enough to pass the first.
enum { DARK_LEVEL = 40, BRIGHT_LEVEL = 235, LEAST_RANGE = 16 };
// In a sharp picture, the steepest edges cross at least this share of its range between two
// samples.
static const double LEAST_EDGE_SHARE = 0.13;

typedef struct {
    int counts[LEVELS];
    int total;
} LevelHistogram;

static void add(LevelHistogram *histogram, int level)
{
    histogram->counts[level]++;
    histogram->total++;
}

// Returns the level that this share of the samples does not exceed.
static int percentile(const LevelHistogram *histogram, double share)
{
    int level = 0;
    for (int below = histogram->counts[0]; below < share * histogram->total;)
        below += histogram->counts[++level];
    return level;
}

static int larger(int one, int other)
{
    return one > other ? one : other;
}

// Returns a pixel's brightest channel.
static int level_at(const Picture *picture, int x, int y)
{
    const uint8_t *pixel = picture_at(picture, x, y);
    return larger(pixel[0], larger(pixel[1], pixel[2]));
}

const char *picture_fault(const Picture *picture)
{
    const int shorter = picture->width < picture->height ? picture->width : picture->height;
    const int stride = larger(1, shorter / SAMPLES_ACROSS);
    LevelHistogram levels = {0};
    LevelHistogram edges = {0};
    for (int y = stride; y < picture->height; y += stride)
        for (int x = stride; x < picture->width; x += stride) {
            const int level = level_at(picture, x, y);
            add(&levels, level);
            add(&edges, larger(abs(level - level_at(picture, x - stride, y)),
                               abs(level - level_at(picture, x, y - stride))));
        }
    const int darkest = percentile(&levels, 0.02);
    const int brightest = percentile(&levels, 0.98);
    if (brightest < DARK_LEVEL)
        return "the picture is nearly black. Switch on a light, uncover the lens, or make the "
               "exposure longer";
    if (darkest > BRIGHT_LEVEL)
        return "the picture is nearly white. Dim the light, keep it out of the lens, or make the "
               "exposure shorter";
    if (brightest - darkest < LEAST_RANGE)
        return "the picture is blank. Uncover the lens, and aim the camera at the cube";
    if (percentile(&edges, 0.995) < LEAST_EDGE_SHARE * (brightest - darkest))
        return "the picture is blurred. Focus the camera, or move it further from the cube";
    return NULL;
}

const char *picture_fault_of_missing_face(const Picture *picture)
{
    const char *fault = picture_fault(picture);
    return fault ? fault : "show one whole face, squarely and in focus";
}

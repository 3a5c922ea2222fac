// Judges a picture by the histograms of its levels and of its edges, in a small copy, which has
// little noise.
#include "vision/refusal/picture_fault.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "vision/refusal/framing.h"

#include <stdlib.h>

const char FAULT_DARK[] = "the picture is too dark. Switch on a light, or make the exposure longer";
const char FAULT_BRIGHT[] =
    "the picture is too bright. Dim the light, or make the exposure shorter";
const char FAULT_COVERED[] =
    "the cube seems to be covered. Take away whatever is in front of it or "
    "of the lens";
const char FAULT_MIRRORED[] =
    "the picture is mirrored. Turn the camera's mirroring off, or calibrate the camera";
static const char FAULT_BLACK[] = "the picture is nearly black: it is too dark, or the lens is "
                                  "covered. Switch on a light, or uncover the lens";
static const char FAULT_WHITE[] =
    "the picture is too bright, and nearly white. Dim the light, keep "
    "it out of the lens, or make the exposure shorter";
static const char FAULT_BLANK[] = "the picture is blank, as if the lens were covered. Uncover it, "
                                  "and aim the camera at the cube";
static const char FAULT_BLURRED[] = "the picture is blurred. Focus the camera, hold it still, or "
                                    "put it further from the cube";
static const char FAULT_CUT_OFF[] = "the cube is partly outside the picture, as if the camera had "
                                    "moved. Aim it at the cube's middle";
static const char FAULT_OFF_CENTRE[] = "the cube is not in the middle of the picture, as if the "
                                       "camera had moved. Aim it at the cube's middle";

enum { LEVELS = 256, SAMPLES_ACROSS = 80 };
// Levels from 0 to 255. A cube that fills a fiftieth of the picture is enough to pass the first.
enum { DARK_LEVEL = 40, DIM_LEVEL = 64, BRIGHT_LEVEL = 235, LEAST_RANGE = 16 };
// Even a very dark picture of a cube has this range, once its noise is averaged out.
enum { LEAST_DARK_RANGE = 2 };
// In a sharp picture, the steepest edges cross at least this share of its range between two
// samples.
static const double LEAST_EDGE_SHARE = 0.28;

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

// Returns the range of the mean levels of a picture's blocks.
static int range_of_blocks(const Picture *picture)
{
    enum { BLOCKS = 12 };
    Picture blocks = {0};
    LevelHistogram levels = {0};
    if (opencv_resize(picture, BLOCKS, BLOCKS, &blocks, &(Error){0}))
        for (int block = 0; block < BLOCKS * BLOCKS; block++)
            add(&levels, level_at(&blocks, block % BLOCKS, block / BLOCKS));
    picture_release(&blocks);
    return percentile(&levels, 0.98) - percentile(&levels, 0.02);
}

static const char *fault_of_small(const Picture *picture)
{
    LevelHistogram levels = {0};
    LevelHistogram edges = {0};
    for (int y = 1; y < picture->height; y++)
        for (int x = 1; x < picture->width; x++) {
            const int level = level_at(picture, x, y);
            add(&levels, level);
            add(&edges, larger(abs(level - level_at(picture, x - 1, y)),
                               abs(level - level_at(picture, x, y - 1))));
        }
    const int darkest = percentile(&levels, 0.02);
    const int brightest = percentile(&levels, 0.98);
    if (brightest < DARK_LEVEL)
        return range_of_blocks(picture) < LEAST_DARK_RANGE ? FAULT_BLACK : FAULT_DARK;
    if (darkest > BRIGHT_LEVEL)
        return FAULT_WHITE;
    if (brightest - darkest < LEAST_RANGE)
        return FAULT_BLANK;
    if (percentile(&edges, 0.995) < LEAST_EDGE_SHARE * (brightest - darkest))
        return FAULT_BLURRED;
    return NULL;
}

const char *picture_fault(const Picture *picture)
{
    const double scale = fmin(1, SAMPLES_ACROSS / fmin(picture->width, picture->height));
    Picture small = {0};
    const bool ok = opencv_resize(picture, (int)round(scale * picture->width),
                                  (int)round(scale * picture->height), &small, &(Error){0});
    const char *fault = ok ? fault_of_small(&small) : NULL;
    picture_release(&small);
    return fault;
}

// A cube in the middle of the picture needs more light, and less, than a picture needs to show
// anything at all.
static const char *fault_of_exposure(const Picture *picture)
{
    const int stride = larger(1, picture->height / SAMPLES_ACROSS);
    LevelHistogram middle = {0};
    LevelHistogram whole = {0};
    for (int y = 0; y < picture->height; y += stride)
        for (int x = 0; x < picture->width; x += stride) {
            add(&whole, level_at(picture, x, y));
            if (abs(4 * x - 2 * picture->width) < picture->width &&
                abs(4 * y - 2 * picture->height) < picture->height)
                add(&middle, level_at(picture, x, y));
        }
    if (percentile(&whole, 0.995) < DIM_LEVEL)
        return FAULT_DARK;
    return percentile(&middle, 0.4) >= CLIPPED_LEVEL ? FAULT_BRIGHT : NULL;
}

static BlankCounts blanks_near_middle(const Picture *picture, int most_level)
{
    static const Point2 points[] = {{0.42, 0.5}, {0.58, 0.5}, {0.5, 0.4}, {0.5, 0.6}};
    return framing_count_blank(picture, most_level, points, COUNT_OF(points));
}

const char *picture_fault_of_cube(const Picture *picture)
{
    const char *fault = picture_fault(picture);
    if (fault && fault != FAULT_BLURRED)
        return fault;
    const char *exposure = fault_of_exposure(picture);
    if (exposure == FAULT_BRIGHT || (exposure && !fault)) // clipping takes the edges away too
        return exposure;
    return !fault && blanks_near_middle(picture, COVER_LEVEL).covered ? FAULT_COVERED : fault;
}

const char *picture_fault_of_framing(const Picture *picture)
{
    const char *fault = picture_fault_of_cube(picture);
    if (fault)
        return fault;
    // A cover leaves the stickers crowded to one side too, so it is looked for first.
    const BlankCounts blanks = blanks_near_middle(picture, UINT8_MAX);
    if (blanks.covered)
        return FAULT_COVERED;
    if (framing_is_cut_off(picture))
        return FAULT_CUT_OFF;
    return blanks.background ? FAULT_OFF_CENTRE : NULL;
}

const char *picture_fault_of_missing_face(const Picture *picture)
{
    const char *fault = picture_fault_of_framing(picture);
    return fault ? fault : "show one whole face, squarely and in focus";
}

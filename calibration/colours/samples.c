// Learns colours from samples. A place's colour is the mean of its readings, drawn towards what the
// other places suggest. Learning alternates with levelling each picture's brightness, which
// flickers.
#include "calibration/colours/samples.h"

#include <math.h>

enum { ROUNDS = 3 };

static const double PRIOR_READINGS = 0.5;

const char *samples_colour_name(int colour)
{
    static const char *const names[] = {"white", "red", "green", "yellow", "orange", "blue"};
    return names[colour];
}

typedef struct {
    double sums[STICKERS_MAX][COLOUR_COUNT][3], counts[STICKERS_MAX][COLOUR_COUNT];
    double usual[COLOUR_COUNT][3];
} ColourSums;

static void learn_place(const ColourSums *tally, int sticker, float colours[COLOUR_COUNT][3])
{
    for (int channel = 0; channel < 3; channel++) {
        double seen = 1;
        double expected = 1;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            seen += tally->sums[sticker][colour][channel];
            expected += tally->counts[sticker][colour] * tally->usual[colour][channel];
        }
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            colours[colour][channel] = (float)fmin(
                255, (tally->sums[sticker][colour][channel] +
                      PRIOR_READINGS * tally->usual[colour][channel] * seen / expected) /
                         (tally->counts[sticker][colour] + PRIOR_READINGS));
    }
}

static void learn_camera(const Samples *samples, int camera, CalibratedCamera *calibrated)
{
    ColourSums tally = {0};
    double totals[COLOUR_COUNT] = {0};
    for (const Sample *sample = samples->items; sample < samples->items + samples->count;
         sample++) {
        if (sample->camera != camera)
            continue;
        tally.counts[sample->sticker][sample->colour]++;
        totals[sample->colour]++;
        for (int channel = 0; channel < 3; channel++) {
            tally.sums[sample->sticker][sample->colour][channel] += sample->rgb[channel];
            tally.usual[sample->colour][channel] += sample->rgb[channel];
        }
    }
    for (int i = 0; i < 3 * COLOUR_COUNT; i++)
        tally.usual[i / 3][i % 3] /= fmax(1, totals[i / 3]);
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        learn_place(&tally, sticker, calibrated->colours[sticker]);
}

static const float *learnt(const VisionCalibration *vision_calibration, const Sample *sample)
{
    return vision_calibration->cameras[sample->camera].colours[sample->sticker][sample->colour];
}

// The samples of a picture lie together.
static void level_pictures(Samples *samples, const VisionCalibration *vision_calibration)
{
    const Sample *end = samples->items + samples->count;
    for (Sample *first = samples->items, *next = first; first < end; first = next) {
        double seen = 1;
        double expected = 1;
        for (; next < end && next->picture == first->picture; next++)
            for (int channel = 0; channel < 3; channel++) {
                seen += next->rgb[channel];
                expected += learnt(vision_calibration, next)[channel];
            }
        for (Sample *sample = first; sample < next; sample++)
            for (int channel = 0; channel < 3; channel++)
                sample->rgb[channel] *= (float)(expected / seen);
    }
}

void samples_learn(Samples *samples, const RigCameras *cameras,
                   VisionCalibration *vision_calibration)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (round)
            level_pictures(samples, vision_calibration);
        for (int camera = 0; camera < cameras->count; camera++)
            learn_camera(samples, camera, &vision_calibration->cameras[camera]);
    }
    double squares = 0;
    double means = 0;
    for (const Sample *sample = samples->items; sample < samples->items + samples->count; sample++)
        squares += pow(rgb_distance(sample->rgb, learnt(vision_calibration, sample)), 2);
    for (int camera = 0; camera < cameras->count; camera++)
        for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
            means += cameras->at[camera].sees[sticker] * COLOUR_COUNT;
    // A new reading misses by its own noise and by that of the mean.
    const double count = (double)samples->count;
    vision_calibration->noise =
        fmax(0.5, sqrt(squares / 3 / fmax(1, count - means) * (1 + means / count)));
    vision_calibration->has_colours = true;
}

ClosestColours samples_closest(const Samples *samples, const RigCameras *cameras,
                               const VisionCalibration *vision_calibration)
{
    ClosestColours closest = {.separation = INFINITY};
    for (int i = 0; i < cameras->count * STICKERS_MAX * COLOUR_COUNT * COLOUR_COUNT; i++) {
        const int one = i % COLOUR_COUNT;
        const int other = i / COLOUR_COUNT % COLOUR_COUNT;
        const int sticker = i / (COLOUR_COUNT * COLOUR_COUNT) % STICKERS_MAX;
        const int camera = i / (COLOUR_COUNT * COLOUR_COUNT * STICKERS_MAX);
        const float(*colours)[3] = vision_calibration->cameras[camera].colours[sticker];
        const double separation =
            rgb_distance(colours[one], colours[other]) / vision_calibration->noise;
        if (one < other && cameras->at[camera].sees[sticker] && separation < closest.separation)
            closest = (ClosestColours){.colours = {one, other},
                                       .camera = camera,
                                       .sticker = sticker,
                                       .separation = separation};
    }
    for (const Sample *sample = samples->items; sample < samples->items + samples->count;
         sample++) {
        const float *rgb = learnt(vision_calibration, sample);
        const double level = fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
        closest.clipped += (level > 250) / (double)samples->count;
        closest.brightest = fmax(closest.brightest, level);
    }
    return closest;
}

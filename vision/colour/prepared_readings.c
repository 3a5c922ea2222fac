// Finds where each frame clips, and puts the readings on the tone curve's scale.
#include "vision/colour/prepared_readings.h"

#include <math.h>
#include <string.h>

enum { LEAST_AT_CEILING = 3 };

static const double CEILING_DEPTH = 1.5; // in levels, for noise and rounding
static const double LOWEST_CEILING = 128;
static const double HIGHEST_LIFTED = 250;
static const double CLIPPED_LEVEL = 253.5; // once lifted
static const double ROUNDING_NOISE = 0.002; // half a level
static const double GLARE_SPREAD = 0.6; // how far glare reaches on the curve's scale

// Where white balance or editing came after the clipping, a channel clips below white. The sign is
// several readings that share its highest level though they differ in the other channels.
static double lift_of(const Readings *readings, int frame, int channel)
{
    const Reading *top = NULL;
    const Reading *end = readings->items + readings->count;
    for (const Reading *reading = readings->items; reading < end; reading++)
        if (reading->frame == frame && (!top || reading->rgb[channel] > top->rgb[channel]))
            top = reading;
    if (!top || top->rgb[channel] < LOWEST_CEILING || top->rgb[channel] > HIGHEST_LIFTED)
        return 0;
    int count = 0;
    bool differ = false;
    for (const Reading *reading = readings->items; reading < end; reading++)
        if (reading->frame == frame && top->rgb[channel] - reading->rgb[channel] <= CEILING_DEPTH) {
            count++;
            for (int other = 0; other < 3; other++)
                differ |= fabsf(reading->rgb[other] - top->rgb[other]) > 8 * CEILING_DEPTH;
        }
    return count >= LEAST_AT_CEILING && differ
               ? log((CURVE_WHITE - CEILING_DEPTH) / top->rgb[channel])
               : 0;
}

// In a channel that is clipped, glare has no noise but rounding.
static double least_glare_cost(const ToneCurve *curve, Triple level)
{
    double spread = GLARE_SPREAD / GLARE_NOISE;
    for (int channel = 0; channel < 3; channel++)
        spread *= (GLARE_NOISE * (1 - pow(level.at[channel] / CURVE_WHITE, 8)) + ROUNDING_NOISE) *
                  tone_curve_stretch(curve, level.at[channel]);
    return GLARE_COST + log(spread);
}

static void set_terms(PreparedReadings *prepared)
{
    const int size = prepared->readings->size;
    const double mean_square = (size + 1.0) / (3 * (size - 1));
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            const double x = 2.0 * column / (size - 1) - 1;
            const double y = 2.0 * row / (size - 1) - 1;
            const double terms[] = {x, y, x * y, x * x - mean_square, y * y - mean_square};
            for (int term = 0; term < SHADE_TERMS; term++)
                prepared->terms[row * size + column][term] = terms[term];
        }
}

void prepared_readings_init(PreparedReadings *prepared, const Readings *readings)
{
    prepared->readings = readings;
    set_terms(prepared);
    for (int i = 0; i < 3 * readings->frames; i++)
        prepared->lift[i / 3].at[i % 3] = lift_of(readings, i / 3, i % 3);
    double brightest = 0;
    int clipped = 0;
    for (int i = 0; i < 3 * readings->count; i++) {
        const Reading *reading = &readings->items[i / 3];
        prepared->level[i / 3].at[i % 3] =
            reading->rgb[i % 3] * exp(prepared->lift[reading->frame].at[i % 3]);
        brightest = fmax(brightest, prepared->level[i / 3].at[i % 3]);
        clipped += prepared->level[i / 3].at[i % 3] >= CLIPPED_LEVEL;
    }
    prepared->clipped_share = clipped / fmax(1, 3 * readings->count);
    tone_curve_init(&prepared->curve, brightest);
    memset(prepared->reading_count, 0, sizeof prepared->reading_count);
    for (int i = 0; i < readings->count; i++) {
        prepared->reading_count[readings->items[i].sticker]++;
        prepared->glare_cost[i] = least_glare_cost(&prepared->curve, prepared->level[i]);
        for (int channel = 0; channel < 3; channel++) {
            const double level = prepared->level[i].at[channel];
            prepared->seen[i].at[channel] = tone_curve_scale(&prepared->curve, level);
            prepared->glare_precision[i].at[channel] =
                1 / (GLARE_NOISE * (level + prepared->curve.floor));
        }
    }
}

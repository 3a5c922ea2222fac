// Resolves readings by the calibrated colours. Only two things are fitted, by alternating least
// squares: the light's level in each frame, and its colour cast over the whole look.
#include "vision/robot/calibrated_colours.h"

#include "vision/inference/mistakes/search.h"
#include "vision/refusal/advice.h"
#include "vision/refusal/refusal.h"

#include <math.h>

enum { ROUNDS = 3, NOISE_DEGREES = 4 }; // of freedom: the noise follows Student's t

static const double LEAST_NOISE = 2.5;
static const double MOST_ODDS = 1e-4;
static const double ALTERNATIVE_MARGIN = 20;
static const double MOST_RESIDUAL = 2.5; // the root mean square of all, over the noise

typedef struct {
    const Readings *readings;
    const FrameSource *sources;
    const VisionCalibration *calibration;
    double cast[3], level[READINGS_FRAMES_MAX];
    StickerCosts costs;
    Cube cube;
    double cost, odds;
    struct {
        StickerMapping mapping;
        Cube cube;
        double cost;
    } mistaken; // the cheapest alternative with a mistake
} CalibratedFit;

static const float *learnt(const CalibratedFit *fit, const Reading *reading, int colour)
{
    const int area = fit->readings->size * fit->readings->size;
    const FrameSource source = fit->sources[reading->frame];
    return fit->calibration->cameras[source.camera]
        .colours[source.face * area + reading->place][colour];
}

static double squared_residual(const CalibratedFit *fit, const Reading *reading, int colour)
{
    double squares = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double expected = fmin(255, learnt(fit, reading, colour)[channel] *
                                              fit->cast[channel] * fit->level[reading->frame]);
        squares += (reading->rgb[channel] - expected) * (reading->rgb[channel] - expected);
    }
    return squares;
}

static int nearest(const CalibratedFit *fit, const Reading *reading)
{
    int best = 0;
    for (int colour = 1; colour < COLOUR_COUNT; colour++)
        best = squared_residual(fit, reading, colour) < squared_residual(fit, reading, best)
                   ? colour
                   : best;
    return best;
}

// Takes a least-squares step for the cast or for the levels. It is damped towards the old value.
static void refit(CalibratedFit *fit, bool of_cast)
{
    const Readings *readings = fit->readings;
    double products[READINGS_FRAMES_MAX] = {0};
    double squares[READINGS_FRAMES_MAX] = {0};
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++) {
        const float *colour = learnt(fit, reading, nearest(fit, reading));
        for (int channel = 0; channel < 3; channel++) {
            const double expected =
                colour[channel] * fit->cast[channel] * fit->level[reading->frame];
            const int index = of_cast ? channel : reading->frame;
            products[index] += reading->rgb[channel] < 254 ? reading->rgb[channel] * expected : 0;
            squares[index] += reading->rgb[channel] < 254 ? expected * expected : 0;
        }
    }
    for (int i = 0; i < (of_cast ? 3 : readings->frames); i++)
        (of_cast ? fit->cast : fit->level)[i] *= (products[i] + 1000) / (squares[i] + 1000);
}

static void count_alternative(void *context, const Cube *alternative)
{
    CalibratedFit *fit = context;
    fit->odds += exp(fit->cost - costs_of_cube(&fit->costs, alternative));
}

// A mistake that changes only stickers that were not seen is left to the look that confirms.
static void count_mistake(MistakeSearch *search, StickerMapping mapping, const Cube *cube,
                          double cost)
{
    CalibratedFit *fit = search->context;
    const Readings *readings = fit->readings;
    const Cube seen = mapping_as_seen(cube, mapping);
    bool shows = false;
    for (int i = 0; i < readings->count; i++) {
        const int sticker = readings->items[i].sticker;
        shows |= seen.colour[sticker] != fit->cube.colour[sticker];
    }
    if (!shows)
        return;
    fit->odds += exp(fit->cost - cost);
    if (cost < fit->mistaken.cost) {
        fit->mistaken.mapping = mapping;
        fit->mistaken.cube = *cube;
        fit->mistaken.cost = cost;
    }
}

static double noise_of(const CalibratedFit *fit)
{
    return fmax(LEAST_NOISE, fit->calibration->noise);
}

static void compute_costs(CalibratedFit *fit)
{
    const Readings *readings = fit->readings;
    const double noise = noise_of(fit);
    for (int frame = 0; frame < readings->frames; frame++)
        fit->level[frame] = 1;
    for (int round = 0; round < 2 * ROUNDS; round++)
        refit(fit, round % 2 == 0);
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            fit->costs.cost[reading->sticker][colour] +=
                (NOISE_DEGREES + 3) / 2.0 *
                log1p(squared_residual(fit, reading, colour) / (NOISE_DEGREES * noise * noise));
}

static void weigh_cubes(CalibratedFit *fit)
{
    const StickerMapping mapping = {.scheme = {{0, 1, 2, 3, 4, 5}}};
    fit->cost = assign_cube(&fit->costs, mapping.scheme, INFINITY, &fit->cube);
    assign_alternatives(&fit->costs, mapping.scheme, ALTERNATIVE_MARGIN, count_alternative, fit);
    fit->mistaken.cost = INFINITY;
    MistakeSearch search = {.costs = &fit->costs,
                            .limit = fit->cost + ALTERNATIVE_MARGIN,
                            .found = count_mistake,
                            .context = fit,
                            .is_thorough = true};
    mistakes_search_assembly(&search, mapping);
    mistakes_search_near(&search, mapping, &fit->cube);
}

// Whether every reading is nearest to its sticker's colour, and they are near enough on the whole.
static bool explains_readings(const CalibratedFit *fit, const Cube *seen, double *drift)
{
    const Readings *readings = fit->readings;
    double residuals = 0;
    double changes = 0;
    double levels = 0;
    bool overruled = false;
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++) {
        const int colour = seen->colour[reading->sticker];
        const float *expected = learnt(fit, reading, colour);
        overruled |= nearest(fit, reading) != colour;
        residuals += squared_residual(fit, reading, colour);
        changes += pow(rgb_distance(reading->rgb, expected), 2);
        levels += pow(rgb_distance((float[3]){0}, expected), 2);
    }
    *drift = sqrt(changes / fmax(1, levels));
    return !overruled && residuals < 3 * readings->count * pow(MOST_RESIDUAL * noise_of(fit), 2);
}

CalibratedResult calibrated_colours_resolve(const Readings *readings, const FrameSource *sources,
                                            const VisionCalibration *calibration, Scan *scan,
                                            double *drift, Error *error)
{
    CalibratedFit fit = {.readings = readings,
                         .sources = sources,
                         .calibration = calibration,
                         .cast = {1, 1, 1},
                         .costs.size = readings->size};
    compute_costs(&fit);
    weigh_cubes(&fit);
    *scan = (Scan){.cube = fit.cube, .confidence = 1 / (1 + fit.odds)};
    if (fit.mistaken.cost >= fit.cost) {
        const bool is_sure = explains_readings(&fit, &fit.cube, drift) && fit.odds < MOST_ODDS;
        return is_sure ? CALIBRATED_SURE : CALIBRATED_UNSURE;
    }
    const Cube seen = mapping_as_seen(&fit.mistaken.cube, fit.mistaken.mapping);
    if (!explains_readings(&fit, &seen, drift))
        return CALIBRATED_UNSURE;
    for (int sticker = 0; sticker < sticker_count(seen.size); sticker++)
        scan->doubtful[sticker] = seen.colour[sticker] != fit.cube.colour[sticker];
    error_record(error, ERROR_FAILED, "the colours seen make no legal cube");
    refusal_append_doubts(scan, error);
    advice_append(fit.mistaken.mapping, &fit.mistaken.cube, true, error);
    return CALIBRATED_MISBUILT;
}

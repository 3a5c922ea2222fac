// Fits colours and gains, shade and noise in turn, by reweighted Gauss-Newton steps. Each step also
// gives its part of the model's own cost: its prior, and Laplace's price for its freedom.
#include "vision/colour/fit/levels.h"
#include "vision/colour/miss.h"

#include <math.h>
#include <string.h>

enum { FIT_ROUNDS = 3 };

// What to expect of the light, as deviations of a logarithm.
static const double SHADE_SPREAD = 0.1;
static const double FRAME_SHADE_SPREAD = 0.04;
static const double SHADING_SPREAD = 0.3;
// No colour is taken to be steadier than this, however alike its readings happen to be.
static const double LEAST_OWN_NOISE = 0.01;
static const double LEAST_SHARED_NOISE = 0.02;
static const double LEAST_CLIPPED_NOISE = 0.006;
// A colour's noise leans on that of all colours as if on this many more readings.
static const double BORROWED_READINGS = 4;

typedef struct {
    ColourModel *model;
    const Evidence *evidence;
    const Cube *cube;
    const Cube *before; // stickers that differ from it count in full, however ill they fit
    double weights[READINGS_MAX]; // of the readings, by their glare
} Fitting;

typedef struct {
    const Reading *reading;
    int colour;
    double shade;
    Miss miss;
    double weight;
} Sighting;

static inline Sighting sighting_of(const Fitting *fitting, int index)
{
    const Reading *reading = &fitting->evidence->readings->items[index];
    const int colour = fitting->cube->colour[reading->sticker];
    const double shade = shade_of(fitting->model, fitting->evidence, index);
    const Miss miss = miss_of(fitting->model, fitting->evidence, index, shade, colour);
    const bool is_new = fitting->before && fitting->before->colour[reading->sticker] != colour;
    return (Sighting){
        reading, colour, shade, miss,
        is_new ? 1 : fitting->weights[index] * (TAILS + 3) / (TAILS + miss.squared_length)};
}

static double fit_levels(Fitting *fitting)
{
    const Readings *readings = fitting->evidence->readings;
    Tallies tallies;
    memset(tallies.of, 0, (size_t)readings->frames * sizeof tallies.of[0]);
    for (int i = 0; i < readings->count; i++) {
        const Sighting seen = sighting_of(fitting, i);
        Tally *tally = &tallies.of[seen.reading->frame][seen.colour];
        const Matrix outer = matrix_outer(seen.miss.response);
        matrix_add(&tally->responses, seen.weight, &outer);
        tally->slope = triple_plus(tally->slope, seen.weight,
                                   triple_times(seen.miss.response, seen.miss.pull));
    }
    return levels_fit(fitting->model, readings->frames, &tallies);
}

// The terms are orthogonal over a frame, so each can be fitted on its own.
static double fit_shade(Fitting *fitting)
{
    ColourModel *model = fitting->model;
    const int frames = fitting->evidence->readings->frames;
    double curvature[READINGS_FRAMES_MAX][SHADE_TERMS] = {0};
    double slope[READINGS_FRAMES_MAX][SHADE_TERMS] = {0};
    for (int i = 0; i < fitting->evidence->readings->count; i++) {
        const Sighting seen = sighting_of(fitting, i);
        const Triple shading = triple_plus(
            seen.miss.response, 1, triple_times(seen.miss.response, model->shading[seen.colour]));
        const double bend =
            seen.weight * matrix_squared_length(&model->precision[seen.colour], shading);
        const double pull = seen.weight * triple_dot(shading, seen.miss.pull);
        for (int term = 0; term < SHADE_TERMS; term++) {
            const double value = fitting->evidence->terms[seen.reading->place][term];
            curvature[seen.reading->frame][term] += bend * value * value;
            slope[seen.reading->frame][term] += pull * value;
        }
    }
    const double tie = 1 / (FRAME_SHADE_SPREAD * FRAME_SHADE_SPREAD);
    double cost = 0;
    for (int term = 0; term < SHADE_TERMS; term++) {
        double sum = 0;
        double weights = 1 / (SHADE_SPREAD * SHADE_SPREAD);
        for (int frame = 0; frame < frames; frame++) {
            const double bend = curvature[frame][term];
            slope[frame][term] += bend * model->shade[frame][term]; // now as from no shade
            sum += slope[frame][term] * tie / (bend + tie);
            weights += bend * tie / (bend + tie);
        }
        const double usual = sum / weights;
        cost += pow(usual / SHADE_SPREAD, 2);
        for (int frame = 0; frame < frames; frame++) {
            const double shade =
                (slope[frame][term] + tie * usual) / (curvature[frame][term] + tie);
            model->shade[frame][term] = shade;
            cost += tie * (shade - usual) * (shade - usual) + log(1 + curvature[frame][term] / tie);
        }
    }
    return cost / 2;
}

static double fit_shadings(Fitting *fitting)
{
    ColourModel *model = fitting->model;
    Matrix bends[COLOUR_COUNT] = {0};
    Triple slope[COLOUR_COUNT] = {0};
    for (int i = 0; i < fitting->evidence->readings->count; i++) {
        const Sighting seen = sighting_of(fitting, i);
        const Triple light =
            triple_plus(model->gain[seen.reading->frame], seen.shade, (Triple){{1, 1, 1}});
        const Triple response = triple_times(seen.miss.response, light);
        const Matrix bend = matrix_scaled_by(&model->precision[seen.colour], response);
        matrix_add(&bends[seen.colour], seen.weight, &bend);
        slope[seen.colour] =
            triple_plus(slope[seen.colour], seen.weight, triple_times(response, seen.miss.pull));
    }
    const double tie = 1 / (SHADING_SPREAD * SHADING_SPREAD);
    double cost = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        Triple *shading = &model->shading[colour];
        Matrix curvature = matrix_of_noise(1 / SHADING_SPREAD, 0);
        Matrix inverse;
        matrix_add(&curvature, 1, &bends[colour]);
        cost += log(matrix_invert(&curvature, &inverse) / (tie * tie * tie));
        const Triple change = matrix_times(&inverse, triple_plus(slope[colour], -tie, *shading));
        *shading = triple_plus(*shading, 1, change);
        cost += tie * triple_dot(*shading, *shading);
    }
    return cost / 2;
}

// Noise in the light hardly shows in a channel that is well past white.
static double room_of(Miss miss, int channel)
{
    return miss.light.at[channel] > log(CURVE_WHITE) && miss.response.at[channel] < 1
               ? miss.response.at[channel]
               : 1;
}

static double fit_noise(Fitting *fitting)
{
    const Readings *readings = fitting->evidence->readings;
    const int count = readings->count;
    // What was fitted has taken up some of the noise.
    const double unfitted =
        count / fmax(count / 3.0, count - (COLOUR_COUNT + readings->frames - 1));
    Matrix scatter[COLOUR_COUNT] = {0};
    Triple headroom[COLOUR_COUNT] = {0};
    double counts[COLOUR_COUNT] = {0};
    double total = 0;
    for (int i = 0; i < count; i++) {
        const Sighting seen = sighting_of(fitting, i);
        const Matrix outer = matrix_outer(seen.miss.residual);
        matrix_add(&scatter[seen.colour], seen.weight * unfitted, &outer);
        headroom[seen.colour] = triple_plus(
            headroom[seen.colour], fitting->weights[i],
            (Triple){{room_of(seen.miss, 0), room_of(seen.miss, 1), room_of(seen.miss, 2)}});
        counts[seen.colour] += fitting->weights[i];
        total += fitting->weights[i];
    }
    Matrix pooled = {0};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        matrix_add(&pooled, 1 / fmax(1, total), &scatter[colour]);
    double cost = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const double all = counts[colour] + BORROWED_READINGS;
        const Triple room = triple_plus((Triple){0}, 1 / fmax(1, counts[colour]), headroom[colour]);
        const Matrix least = matrix_of_noise(LEAST_OWN_NOISE, LEAST_SHARED_NOISE);
        const Matrix lent = matrix_scaled_by(&pooled, room);
        Matrix usual = matrix_scaled_by(&least, room);
        const Matrix rounding = matrix_of_noise(LEAST_CLIPPED_NOISE, 0);
        matrix_add(&usual, 1, &rounding);
        Matrix covariance = usual;
        matrix_add(&usual, 1, &lent);
        matrix_add(&covariance, BORROWED_READINGS / all, &lent);
        matrix_add(&covariance, 1 / all, &scatter[colour]);
        model_set_noise(fitting->model, colour, &covariance);
        // How far it has strayed from the usual noise.
        Matrix inverse;
        const Matrix ratio = matrix_product(&fitting->model->precision[colour], &usual);
        cost += ratio.at[0][0] + ratio.at[1][1] + ratio.at[2][2] - 3 +
                2 * fitting->model->log_spread[colour] - log(matrix_invert(&usual, &inverse));
    }
    return BORROWED_READINGS * cost / 2;
}

void model_fit(ColourModel *model, const Evidence *evidence, const Cube *cube, const Cube *before)
{
    Fitting fitting = {model, evidence, cube, before, {0}};
    for (int i = 0; i < evidence->readings->count; i++)
        fitting.weights[i] = 1;
    for (int round = 0; round < FIT_ROUNDS; round++) {
        model->own_cost = fit_levels(&fitting);
        // One such step lets a new colour on a plain face set that face's light right. Dismissed as
        // an outlier from the start, it never could.
        fitting.before = NULL;
        if (before) // a first guess is too rough to tell glare by
            model_weigh_readings(model, evidence, cube, fitting.weights);
        model->own_cost += fit_shade(&fitting);
        model->own_cost += fit_shadings(&fitting);
        model->own_cost += fit_noise(&fitting);
    }
}

// Fits the colour model by iteratively reweighted least squares.
//
// Each round takes a Gauss-Newton step for one group of parameters after another: colours and
// gains, shade, shading, and noise. Readings are weighted as Student's t requires, so an outlier
// counts for little and cannot drag its colour away. Each step also returns its part of the model's
// own cost: the prior, and the Occam factor of Laplace's approximation. That factor keeps a wrong
// cube from winning just because it leaves the model more freedom.
#include "vision/colour/fit/model_fit.h"

#include "vision/colour/fit/gains.h"
#include "vision/colour/likelihood.h"
#include "vision/colour/residual.h"

#include <math.h>
#include <string.h>

enum { FIT_ROUNDS = 3 };

// The priors on the light, as standard deviations of a logarithm.
static const double SHADE_SPREAD = 0.1;
static const double FRAME_SHADE_SPREAD = 0.04;
static const double SHADING_SPREAD = 0.3;
// No colour is taken to be steadier than this, however alike its readings happen to be.
static const double LEAST_OWN_NOISE = 0.01;
static const double LEAST_SHARED_NOISE = 0.02;
static const double LEAST_CLIPPED_NOISE = 0.006;
// Shrinkage: a colour's noise is drawn towards that of all colours, as if by this many more
// readings.
static const double BORROWED_READINGS = 4;

typedef struct {
    ColourModel *model;
    const PreparedReadings *prepared;
    const Cube *cube;
    const Cube *before; // stickers that differ from it count in full, however badly they fit
    double weights[READINGS_MAX]; // of the readings, by their glare
    bool is_tied[COLOUR_COUNT]; // these colours share one shading and one noise
} ModelFit;

typedef struct {
    const Reading *reading;
    int colour;
    double shade;
    Residual residual;
    double weight;
} WeightedResidual;

static inline WeightedResidual weighted_residual_of(const ModelFit *fit, int index)
{
    const Reading *reading = &fit->prepared->readings->items[index];
    const int colour = fit->cube->colour[reading->sticker];
    const double shade = model_shade_at(fit->model, fit->prepared, index);
    const Residual residual = residual_of(fit->model, fit->prepared, index, shade, colour);
    const bool is_new = fit->before && fit->before->colour[reading->sticker] != colour;
    return (WeightedResidual){.reading = reading,
                              .colour = colour,
                              .shade = shade,
                              .residual = residual,
                              .weight = is_new ? 1
                                               : fit->weights[index] * (STUDENT_T_DEGREES + 3) /
                                                     (STUDENT_T_DEGREES + residual.squared_length)};
}

static double fit_gains(ModelFit *fit)
{
    const Readings *readings = fit->prepared->readings;
    GainSumsTable table;
    memset(table.of, 0, (size_t)readings->frames * sizeof table.of[0]);
    for (int i = 0; i < readings->count; i++) {
        const WeightedResidual weighted = weighted_residual_of(fit, i);
        GainSums *sums = &table.of[weighted.reading->frame][weighted.colour];
        const Matrix3 outer = matrix_outer(weighted.residual.response);
        matrix_add(&sums->responses, weighted.weight, &outer);
        sums->slope =
            triple_plus(sums->slope, weighted.weight,
                        triple_times(weighted.residual.response, weighted.residual.gradient));
    }
    return gains_fit(fit->model, readings->frames, &table);
}

// Fits each frame's shade, with a prior that ties it to the shade that all frames share. The terms
// are orthogonal over a frame, so each can be fitted on its own.
static double fit_shade(ModelFit *fit)
{
    ColourModel *model = fit->model;
    const int frames = fit->prepared->readings->frames;
    double curvature[READINGS_FRAMES_MAX][SHADE_TERMS] = {0};
    double slope[READINGS_FRAMES_MAX][SHADE_TERMS] = {0};
    for (int i = 0; i < fit->prepared->readings->count; i++) {
        const WeightedResidual weighted = weighted_residual_of(fit, i);
        const Triple shading =
            triple_plus(weighted.residual.response, 1,
                        triple_times(weighted.residual.response, model->shading[weighted.colour]));
        const double hessian =
            weighted.weight * matrix_squared_length(&model->precision[weighted.colour], shading);
        const double gradient = weighted.weight * triple_dot(shading, weighted.residual.gradient);
        for (int term = 0; term < SHADE_TERMS; term++) {
            const double value = fit->prepared->terms[weighted.reading->place][term];
            curvature[weighted.reading->frame][term] += hessian * value * value;
            slope[weighted.reading->frame][term] += gradient * value;
        }
    }
    const double prior_precision = 1 / (FRAME_SHADE_SPREAD * FRAME_SHADE_SPREAD);
    double cost = 0;
    for (int term = 0; term < SHADE_TERMS; term++) {
        double sum = 0;
        double weights = 1 / (SHADE_SPREAD * SHADE_SPREAD);
        for (int frame = 0; frame < frames; frame++) {
            const double hessian = curvature[frame][term];
            slope[frame][term] += hessian * model->shade[frame][term]; // now as from no shade
            sum += slope[frame][term] * prior_precision / (hessian + prior_precision);
            weights += hessian * prior_precision / (hessian + prior_precision);
        }
        const double usual = sum / weights;
        cost += pow(usual / SHADE_SPREAD, 2);
        for (int frame = 0; frame < frames; frame++) {
            const double shade = (slope[frame][term] + prior_precision * usual) /
                                 (curvature[frame][term] + prior_precision);
            model->shade[frame][term] = shade;
            cost += prior_precision * (shade - usual) * (shade - usual) +
                    log(1 + curvature[frame][term] / prior_precision);
        }
    }
    return cost / 2;
}

// Returns the first of the colours that share this one's shading and noise.
static int owner_of(const ModelFit *fit, int colour)
{
    for (int owner = 0; fit->is_tied[colour] && owner < colour; owner++)
        if (fit->is_tied[owner])
            return owner;
    return colour;
}

// Fits how each colour follows the light, beyond what is usual.
static double fit_shadings(ModelFit *fit)
{
    ColourModel *model = fit->model;
    Matrix3 hessians[COLOUR_COUNT] = {0};
    Triple slope[COLOUR_COUNT] = {0};
    for (int i = 0; i < fit->prepared->readings->count; i++) {
        const WeightedResidual weighted = weighted_residual_of(fit, i);
        const Triple light =
            triple_plus(model->gain[weighted.reading->frame], weighted.shade, (Triple){{1, 1, 1}});
        const Triple response = triple_times(weighted.residual.response, light);
        const Matrix3 hessian = matrix_scaled_by(&model->precision[weighted.colour], response);
        const int owner = owner_of(fit, weighted.colour);
        matrix_add(&hessians[owner], weighted.weight, &hessian);
        slope[owner] = triple_plus(slope[owner], weighted.weight,
                                   triple_times(response, weighted.residual.gradient));
    }
    const double prior_precision = 1 / (SHADING_SPREAD * SHADING_SPREAD);
    double cost = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        Triple *shading = &model->shading[colour];
        if (owner_of(fit, colour) != colour) {
            *shading = model->shading[owner_of(fit, colour)];
            continue;
        }
        Matrix3 curvature = matrix_of_noise(1 / SHADING_SPREAD, 0);
        Matrix3 inverse;
        matrix_add(&curvature, 1, &hessians[colour]);
        cost += log(matrix_invert(&curvature, &inverse) /
                    (prior_precision * prior_precision * prior_precision));
        const Triple change =
            matrix_times(&inverse, triple_plus(slope[colour], -prior_precision, *shading));
        *shading = triple_plus(*shading, 1, change);
        cost += prior_precision * triple_dot(*shading, *shading);
    }
    return cost / 2;
}

// Noise in the light hardly shows in a channel that is well past white.
static double headroom_of(Residual residual, int channel)
{
    return residual.light.at[channel] > log(CURVE_WHITE) && residual.response.at[channel] < 1
               ? residual.response.at[channel]
               : 1;
}

static double fit_noise(ModelFit *fit)
{
    const Readings *readings = fit->prepared->readings;
    const int count = readings->count;
    // What was fitted has taken up some of the noise.
    const double unfitted =
        count / fmax(count / 3.0, count - (COLOUR_COUNT + readings->frames - 1));
    Matrix3 scatter[COLOUR_COUNT] = {0};
    Triple headroom[COLOUR_COUNT] = {0};
    double counts[COLOUR_COUNT] = {0};
    double total = 0;
    for (int i = 0; i < count; i++) {
        const WeightedResidual weighted = weighted_residual_of(fit, i);
        const int owner = owner_of(fit, weighted.colour);
        const Matrix3 outer = matrix_outer(weighted.residual.difference);
        matrix_add(&scatter[owner], weighted.weight * unfitted, &outer);
        headroom[owner] = triple_plus(
            headroom[owner], fit->weights[i],
            (Triple){{headroom_of(weighted.residual, 0), headroom_of(weighted.residual, 1),
                      headroom_of(weighted.residual, 2)}});
        counts[owner] += fit->weights[i];
        total += fit->weights[i];
    }
    Matrix3 pooled = {0};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        matrix_add(&pooled, 1 / fmax(1, total), &scatter[colour]);
    double cost = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const int owner = owner_of(fit, colour);
        const double all = counts[owner] + BORROWED_READINGS;
        const Triple room = triple_plus((Triple){0}, 1 / fmax(1, counts[owner]), headroom[owner]);
        const Matrix3 least = matrix_of_noise(LEAST_OWN_NOISE, LEAST_SHARED_NOISE);
        const Matrix3 lent = matrix_scaled_by(&pooled, room);
        Matrix3 usual = matrix_scaled_by(&least, room);
        const Matrix3 rounding = matrix_of_noise(LEAST_CLIPPED_NOISE, 0);
        matrix_add(&usual, 1, &rounding);
        Matrix3 covariance = usual;
        matrix_add(&usual, 1, &lent);
        matrix_add(&covariance, BORROWED_READINGS / all, &lent);
        matrix_add(&covariance, 1 / all, &scatter[owner]);
        model_set_noise(fit->model, colour, &covariance);
        // The cost is the Kullback-Leibler divergence between the usual noise and this colour's.
        Matrix3 inverse;
        const Matrix3 ratio = matrix_product(&fit->model->precision[colour], &usual);
        cost += ratio.at[0][0] + ratio.at[1][1] + ratio.at[2][2] - 3 +
                2 * fit->model->log_spread[colour] - log(matrix_invert(&usual, &inverse));
    }
    return BORROWED_READINGS * cost / 2;
}

void model_fit(ColourModel *model, const PreparedReadings *prepared, const Cube *cube,
               const Cube *before)
{
    ModelFit fit = {.model = model, .prepared = prepared, .cube = cube, .before = before};
    for (int i = 0; i < prepared->readings->count; i++)
        fit.weights[i] = 1;
    for (int round = 0; round < FIT_ROUNDS; round++) {
        model->own_cost = fit_gains(&fit);
        // Newly coloured stickers count in full for one step only. That lets a new colour on a
        // plain face correct the face's light, which it could never do if it were an outlier from
        // the start.
        fit.before = NULL;
        if (before) // a first guess is too rough to tell glare by
            likelihood_weigh_readings(model, prepared, cube, fit.weights);
        model->own_cost += fit_shade(&fit);
        model->own_cost += fit_shadings(&fit);
        model->own_cost += fit_noise(&fit);
    }
}

void model_fit_neutral(ColourModel *model, const PreparedReadings *prepared, const Cube *cube,
                       const Cube *other)
{
    ModelFit fit = {.model = model, .prepared = prepared, .cube = cube};
    for (int i = 0; i < prepared->readings->count; i++) {
        const int sticker = prepared->readings->items[i].sticker;
        fit.weights[i] = cube->colour[sticker] == other->colour[sticker];
        if (cube->colour[sticker] != other->colour[sticker])
            fit.is_tied[cube->colour[sticker]] = fit.is_tied[other->colour[sticker]] = true;
    }
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        model->shading[colour] = model->shading[owner_of(&fit, colour)];
    for (int round = 0; round < FIT_ROUNDS; round++) {
        fit_shadings(&fit);
        fit_gains(&fit);
        fit_shade(&fit);
        fit_noise(&fit);
    }
}

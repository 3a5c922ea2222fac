// Fits colours, light and noise in turn, by reweighted Gauss-Newton steps.
#include "vision/colour/model.h"

#include <math.h>

enum { FIT_ROUNDS = 3 };

static const double TAILS = 4; // the degrees of freedom of Student's t
static const double WHITE = 255.5; // where the channels clip
static const double KNEE = 8; // how abruptly a channel flattens out
// What to expect of the light, as deviations of a logarithm.
static const double EXPOSURE_SPREAD = 0.4;
static const double CAST_SPREAD = 0.08;
static const double SHADE_SPREAD = 0.1;
static const double FRAME_SHADE_SPREAD = 0.04;
static const double SHADING_SPREAD = 0.4;
// No colour is taken to be steadier than this, however alike its readings happen to be.
static const double LEAST_OWN_NOISE = 0.01;
static const double LEAST_SHARED_NOISE = 0.02;
static const double ROUNDING_NOISE = 0.002; // half a level: all that is left in a clipped channel
// A colour's noise leans on that of all colours as if on this many more readings.
static const double BORROWED_READINGS = 4;

// How a colour looks in a frame, and how that follows a change in the colour or the gain.
typedef struct {
    Triple mean, response, headroom;
} Look;

typedef struct {
    Look of[READINGS_FRAMES_MAX][COLOUR_COUNT];
} Looks;

// One reading against one colour.
typedef struct {
    const Look *look;
    const Matrix *precision;
    double shade;
    Triple shading;
    Triple residual;
    double squared_length;
    double weight;
} Miss;

typedef enum { FIT_COLOURS, FIT_GAINS, FIT_SHADINGS } Unknown;

void evidence_init(Evidence *evidence, const Readings *readings)
{
    *evidence = (Evidence){.readings = readings, .floor = 1};
    for (int i = 0; i < 3 * readings->count; i++)
        evidence->floor = fmax(evidence->floor, readings->items[i / 3].rgb[i % 3] / 10);
    for (int i = 0; i < readings->count; i++) {
        evidence->sightings[readings->items[i].sticker]++;
        for (int channel = 0; channel < 3; channel++)
            evidence->seen[i].at[channel] = log(readings->items[i].rgb[channel] + evidence->floor);
    }
    const int size = readings->size;
    const double mean_square = (size + 1.0) / (3 * (size - 1));
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            const double x = 2.0 * column / (size - 1) - 1;
            const double y = 2.0 * row / (size - 1) - 1;
            const double terms[] = {x, y, x * y, x * x - mean_square, y * y - mean_square};
            for (int term = 0; term < SHADE_TERMS; term++)
                evidence->terms[row * size + column][term] = terms[term];
        }
}

static Look look_of(const Evidence *evidence, Triple log_level)
{
    Look look;
    for (int channel = 0; channel < 3; channel++) {
        const double level = exp(log_level.at[channel]);
        const double headroom = 1 / (1 + pow(level / WHITE, KNEE));
        const double shown = level * pow(headroom, 1 / KNEE);
        look.mean.at[channel] = log(shown + evidence->floor);
        look.response.at[channel] = headroom * shown / (shown + evidence->floor);
        look.headroom.at[channel] = headroom;
    }
    return look;
}

static void predict(const ColourModel *model, const Evidence *evidence, Looks *looks)
{
    for (int frame = 0; frame < evidence->readings->frames; frame++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            looks->of[frame][colour] =
                look_of(evidence, triple_plus(model->colour[colour], 1, model->gain[frame]));
}

static Miss miss_of(const ColourModel *model, const Evidence *evidence, const Looks *looks,
                    int index, int colour)
{
    const Reading *reading = &evidence->readings->items[index];
    Miss miss = {.look = &looks->of[reading->frame][colour],
                 .precision = &model->precision[colour]};
    for (int term = 0; term < SHADE_TERMS; term++)
        miss.shade += model->shade[reading->frame][term] * evidence->terms[reading->place][term];
    miss.shading = triple_plus(miss.look->response, 1, model->shading[colour]);
    miss.residual = triple_plus(triple_plus(evidence->seen[index], -1, miss.look->mean),
                                -miss.shade, miss.shading);
    miss.squared_length = matrix_squared_length(miss.precision, miss.residual);
    miss.weight = (TAILS + 3) / (TAILS + miss.squared_length);
    return miss;
}

static Matrix prior_precision(Unknown unknown)
{
    const Matrix spread = unknown == FIT_GAINS      ? matrix_of_noise(CAST_SPREAD, EXPOSURE_SPREAD)
                          : unknown == FIT_SHADINGS ? matrix_of_noise(SHADING_SPREAD, 0)
                                                    : matrix_of_noise(1, 0); // only damps the steps
    Matrix precision;
    matrix_invert(&spread, &precision);
    return precision;
}

static void fit_triples(ColourModel *model, const Evidence *evidence, const Cube *cube,
                        Unknown unknown)
{
    Looks looks;
    predict(model, evidence, &looks);
    Triple *values = unknown == FIT_GAINS     ? model->gain
                     : unknown == FIT_COLOURS ? model->colour
                                              : model->shading;
    const int count = unknown == FIT_GAINS ? evidence->readings->frames : COLOUR_COUNT;
    Matrix curvature[READINGS_FRAMES_MAX] = {0};
    Triple slope[READINGS_FRAMES_MAX] = {0};
    for (int i = 0; i < evidence->readings->count; i++) {
        const Reading *reading = &evidence->readings->items[i];
        const int colour = cube->colour[reading->sticker];
        const int owner = unknown == FIT_GAINS ? reading->frame : colour;
        const Miss miss = miss_of(model, evidence, &looks, i, colour);
        const Triple response = unknown == FIT_SHADINGS
                                    ? (Triple){{miss.shade, miss.shade, miss.shade}}
                                    : miss.look->response;
        const Matrix bend = matrix_scaled_by(miss.precision, response);
        const Triple pull = matrix_times(miss.precision, miss.residual);
        matrix_add(&curvature[owner], miss.weight, &bend);
        for (int channel = 0; channel < 3; channel++)
            slope[owner].at[channel] += miss.weight * response.at[channel] * pull.at[channel];
    }
    const Matrix prior = prior_precision(unknown);
    for (int i = 0; i < count; i++) {
        Matrix inverse;
        matrix_add(&curvature[i], 1, &prior);
        matrix_invert(&curvature[i], &inverse);
        const Triple pull =
            triple_plus(slope[i], unknown == FIT_COLOURS ? 0 : -1, matrix_times(&prior, values[i]));
        const Triple change = matrix_times(&inverse, pull);
        values[i] =
            triple_plus(values[i], 1 / fmax(1, 2 * sqrt(triple_dot(change, change))), change);
    }
}

// The terms are orthogonal over a frame, so each can be fitted on its own.
static void fit_shade(ColourModel *model, const Evidence *evidence, const Cube *cube)
{
    Looks looks;
    predict(model, evidence, &looks);
    double curvature[READINGS_FRAMES_MAX][SHADE_TERMS] = {0};
    double slope[READINGS_FRAMES_MAX][SHADE_TERMS] = {0};
    for (int i = 0; i < evidence->readings->count; i++) {
        const Reading *reading = &evidence->readings->items[i];
        const Miss miss = miss_of(model, evidence, &looks, i, cube->colour[reading->sticker]);
        const Triple pull = matrix_times(miss.precision, miss.shading);
        for (int term = 0; term < SHADE_TERMS; term++) {
            const double value = evidence->terms[reading->place][term];
            curvature[reading->frame][term] +=
                miss.weight * value * value * triple_dot(pull, miss.shading);
            slope[reading->frame][term] += miss.weight * value * triple_dot(pull, miss.residual);
        }
    }
    const int frames = evidence->readings->frames;
    const double tie = 1 / (FRAME_SHADE_SPREAD * FRAME_SHADE_SPREAD);
    for (int term = 0; term < SHADE_TERMS; term++) {
        double sum = 0;
        for (int frame = 0; frame < frames; frame++) {
            double *shade = &model->shade[frame][term];
            *shade += (slope[frame][term] - tie * (*shade - model->usual_shade[term])) /
                      (curvature[frame][term] + tie);
            sum += *shade;
        }
        model->usual_shade[term] = tie * sum / (tie * frames + 1 / (SHADE_SPREAD * SHADE_SPREAD));
    }
}

void model_set_noise(ColourModel *model, int colour, const Matrix *covariance)
{
    model->log_spread[colour] = log(matrix_invert(covariance, &model->precision[colour])) / 2;
}

static void fit_noise(ColourModel *model, const Evidence *evidence, const Cube *cube)
{
    Looks looks;
    predict(model, evidence, &looks);
    const int count = evidence->readings->count;
    Matrix scatter[COLOUR_COUNT] = {0};
    Matrix pooled = {0};
    Triple headroom[COLOUR_COUNT] = {0};
    double counts[COLOUR_COUNT] = {0};
    for (int i = 0; i < count; i++) {
        const int colour = cube->colour[evidence->readings->items[i].sticker];
        const Miss miss = miss_of(model, evidence, &looks, i, colour);
        const Matrix outer = matrix_outer(miss.residual);
        matrix_add(&scatter[colour], miss.weight, &outer);
        matrix_add(&pooled, miss.weight / count, &outer);
        headroom[colour] = triple_plus(headroom[colour], 1, miss.look->headroom);
        counts[colour]++;
    }
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const double all = counts[colour] + BORROWED_READINGS;
        Matrix borrowed = matrix_of_noise(LEAST_OWN_NOISE, LEAST_SHARED_NOISE);
        matrix_add(&borrowed, BORROWED_READINGS / all, &pooled);
        borrowed = matrix_scaled_by(
            &borrowed, triple_plus((Triple){0}, 1 / fmax(1, counts[colour]), headroom[colour]));
        Matrix covariance = matrix_of_noise(ROUNDING_NOISE, 0);
        matrix_add(&covariance, 1 / all, &scatter[colour]);
        matrix_add(&covariance, 1, &borrowed);
        model_set_noise(model, colour, &covariance);
    }
}

void model_fit(ColourModel *model, const Evidence *evidence, const Cube *cube)
{
    for (int round = 0; round < FIT_ROUNDS; round++) {
        fit_triples(model, evidence, cube, FIT_COLOURS);
        fit_triples(model, evidence, cube, FIT_GAINS);
        fit_shade(model, evidence, cube);
        fit_triples(model, evidence, cube, FIT_SHADINGS);
        fit_noise(model, evidence, cube);
    }
}

void model_costs(const ColourModel *model, const Evidence *evidence, StickerCosts *costs)
{
    Looks looks;
    predict(model, evidence, &looks);
    *costs = (StickerCosts){.size = evidence->readings->size};
    for (int i = 0; i < evidence->readings->count; i++) {
        const int sticker = evidence->readings->items[i].sticker;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const Miss miss = miss_of(model, evidence, &looks, i, colour);
            const double cost =
                model->log_spread[colour] + (TAILS + 3) / 2 * log1p(miss.squared_length / TAILS);
            // Sightings of one sticker share its flaws, so together they count as one.
            costs->cost[sticker][colour] += cost / evidence->sightings[sticker];
        }
    }
}

double model_light_cost(const ColourModel *model, const Evidence *evidence)
{
    const Matrix gains = prior_precision(FIT_GAINS);
    const Matrix shadings = prior_precision(FIT_SHADINGS);
    double squares = 0;
    for (int frame = 0; frame < evidence->readings->frames; frame++)
        squares += matrix_squared_length(&gains, model->gain[frame]);
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        squares += matrix_squared_length(&shadings, model->shading[colour]);
    for (int term = 0; term < SHADE_TERMS; term++) {
        squares += pow(model->usual_shade[term] / SHADE_SPREAD, 2);
        for (int frame = 0; frame < evidence->readings->frames; frame++)
            squares +=
                pow((model->shade[frame][term] - model->usual_shade[term]) / FRAME_SHADE_SPREAD, 2);
    }
    return squares / 2;
}

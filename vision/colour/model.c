// What the model expects to see, and what each colour would cost on each sticker.
#include "vision/colour/miss.h"

#include <math.h>

static const double FAR_OFF = 0.5; // on the curve's scale
// A reading with glare widens its colour's noise, so it counts this much less in a fit. It must
// still count: real glare comes by degrees, and the fitted noise is what allows for the fainter
// kind.
static const double GLARE_DISCOUNT = 0.25;

void model_set_noise(ColourModel *model, int colour, const Matrix *covariance)
{
    model->log_spread[colour] = log(matrix_invert(covariance, &model->precision[colour])) / 2;
}

// The channel with most room tells how much glare of this tint there is, and the others must agree.
static inline double tinted_misfit(const Evidence *evidence, int index, Triple clear, Triple tint)
{
    const Triple level = evidence->level[index];
    int roomiest = 0;
    for (int channel = 1; channel < 3; channel++)
        if ((CURVE_WHITE - clear.at[channel]) * tint.at[roomiest] >
            (CURVE_WHITE - clear.at[roomiest]) * tint.at[channel])
            roomiest = channel;
    if (level.at[roomiest] <= clear.at[roomiest])
        return INFINITY;
    const double glare = (level.at[roomiest] - clear.at[roomiest]) / tint.at[roomiest];
    double squares = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double sum = clear.at[channel] + glare * tint.at[channel];
        const double miss = (level.at[channel] - (sum < CURVE_WHITE ? sum : CURVE_WHITE)) *
                            evidence->glare_precision[index].at[channel];
        squares += miss * miss;
    }
    return squares / 2;
}

// Glare has the colour of the lamp. That is white if the camera is balanced for it, and otherwise
// much like the cube's palest colour.
static double glare_misfit(const Evidence *evidence, int index, Triple light, Triple palest)
{
    Triple clear;
    double slope = 0;
    for (int channel = 0; channel < 3; channel++)
        clear.at[channel] = curve_at(evidence->curve.level, light.at[channel], &slope);
    const double white = tinted_misfit(evidence, index, clear, (Triple){{1, 1, 1}});
    const double tinted = tinted_misfit(evidence, index, clear, palest);
    return white < tinted ? white : tinted;
}

// The colour whose darkest channel is brightest, as light in each frame.
static void find_palest(const ColourModel *model, const Evidence *evidence, Triple *by_frame)
{
    int palest = 0;
    double most = -INFINITY;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const double *at = model->colour[colour].at;
        const double darkest = fmin(at[0], fmin(at[1], at[2]));
        palest = darkest > most ? colour : palest;
        most = fmax(most, darkest);
    }
    for (int frame = 0; frame < evidence->readings->frames; frame++)
        for (int channel = 0; channel < 3; channel++)
            by_frame[frame].at[channel] =
                exp(model->colour[palest].at[channel] + model->gain[frame].at[channel] +
                    evidence->lift[frame].at[channel]);
}

static double clear_cost(const ColourModel *model, const Miss *miss, int colour)
{
    return model->log_spread[colour] + (TAILS + 3) / 2 * log(1 + miss->squared_length / TAILS);
}

void model_weigh_readings(const ColourModel *model, const Evidence *evidence, const Cube *cube,
                          double *weights)
{
    Triple palest[READINGS_FRAMES_MAX];
    find_palest(model, evidence, palest);
    for (int i = 0; i < evidence->readings->count; i++) {
        const Reading *reading = &evidence->readings->items[i];
        const int colour = cube->colour[reading->sticker];
        const Miss miss = miss_of(model, evidence, i, shade_of(model, evidence, i), colour);
        const double excess = clear_cost(model, &miss, colour) - evidence->glare_cost[i];
        weights[i] = 1;
        if (excess > 0)
            weights[i] -=
                GLARE_DISCOUNT /
                (1 + exp(glare_misfit(evidence, i, miss.light, palest[reading->frame]) - excess));
    }
}

void model_costs(const ColourModel *model, const Evidence *evidence, StickerCosts *costs)
{
    *costs = (StickerCosts){.size = evidence->readings->size};
    Triple palest[READINGS_FRAMES_MAX];
    find_palest(model, evidence, palest);
    for (int i = 0; i < evidence->readings->count; i++) {
        const Reading *reading = &evidence->readings->items[i];
        const double shade = shade_of(model, evidence, i);
        const double glare_base = evidence->glare_cost[i];
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const Miss miss = miss_of(model, evidence, i, shade, colour);
            const double clear = clear_cost(model, &miss, colour);
            const double glaring =
                clear > glare_base
                    ? glare_base + glare_misfit(evidence, i, miss.light, palest[reading->frame])
                    : clear;
            // Sightings of one sticker share its flaws, so together they count as one.
            costs->cost[reading->sticker][colour] +=
                (clear < glaring ? clear : glaring) / evidence->sightings[reading->sticker];
        }
    }
}

bool model_is_far_off(const ColourModel *model, const Evidence *evidence, int index, int colour)
{
    const double shade = shade_of(model, evidence, index);
    const Triple own = miss_of(model, evidence, index, shade, colour).residual;
    if (fmin(own.at[0], fmin(own.at[1], own.at[2])) > -FAR_OFF)
        return false;
    for (int other = 0; other < COLOUR_COUNT; other++) {
        const Triple residual = miss_of(model, evidence, index, shade, other).residual;
        if (4 * triple_dot(residual, residual) < triple_dot(own, own))
            return true;
    }
    return false;
}

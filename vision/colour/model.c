// What the model expects to see, and what each colour would cost on each sticker.
#include "vision/colour/miss.h"

#include <math.h>

static const double FAR_OFF = 0.5; // on the curve's scale

void model_set_noise(ColourModel *model, int colour, const Matrix *covariance)
{
    model->log_spread[colour] = log(matrix_invert(covariance, &model->precision[colour])) / 2;
}

// The channel with most room tells how much glare there is, and the others must agree.
static double glare_misfit(const Curve *curve, Triple level, Triple light)
{
    Triple clear;
    double slope = 0;
    for (int channel = 0; channel < 3; channel++)
        clear.at[channel] = curve_at(curve->level, light.at[channel], &slope);
    int darkest = 0;
    for (int channel = 1; channel < 3; channel++)
        darkest = clear.at[channel] < clear.at[darkest] ? channel : darkest;
    const double glare = level.at[darkest] - clear.at[darkest];
    double squares = glare > 0 ? 0 : INFINITY;
    for (int channel = 0; channel < 3; channel++) {
        const double expected =
            clear.at[channel] + glare < CURVE_WHITE ? clear.at[channel] + glare : CURVE_WHITE;
        const double miss =
            (level.at[channel] - expected) / (GLARE_NOISE * (level.at[channel] + curve->floor));
        squares += miss * miss;
    }
    return squares / 2;
}

void model_costs(const ColourModel *model, const Evidence *evidence, StickerCosts *costs)
{
    *costs = (StickerCosts){.size = evidence->readings->size};
    for (int i = 0; i < evidence->readings->count; i++) {
        const Reading *reading = &evidence->readings->items[i];
        const double shade = shade_of(model, evidence, i);
        const double glare_base = evidence->glare_cost[i];
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const Miss miss = miss_of(model, evidence, i, shade, colour);
            const double clear =
                model->log_spread[colour] + (TAILS + 3) / 2 * log(1 + miss.squared_length / TAILS);
            const double glaring =
                clear > glare_base
                    ? glare_base + glare_misfit(&evidence->curve, evidence->level[i], miss.light)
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

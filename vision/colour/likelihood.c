// Computes the cost of each colour on each sticker. A reading is explained either as the colour
// plus noise or as the colour plus glare, whichever is likelier.
#include "vision/colour/likelihood.h"

#include "vision/colour/residual.h"

#include <math.h>

static const double FAR_OFF = 0.5; // on the curve's scale
// A reading with glare widens its colour's noise, so it counts this much less in a fit. It must
// still count: real glare comes by degrees, and the fitted noise is what allows for the fainter
// kind.
static const double GLARE_DISCOUNT = 0.25;
// The discount needs overexposed pictures, with more than this share of channels clipped. In others
// it would only help a wrong cube to pass an orange sticker off as a red one under glare.
static const double OVEREXPOSED_SHARE = 0.05;
// The usual share of glare counts as this many readings. They are few, since most scans have either
// no glare or a lot.
static const double GLARE_PRIOR_READINGS = 4;
// Past this cost glare explains nothing, so its exact value is not worth working out.
static const double HOPELESS_MISFIT = 30;
// A reading is washed out if every channel is above the first level. A colour is deep if some
// channel is below the second.
static const double WASHED_OUT_LEVEL = 215;
static const double DEEP_LEVEL = 128;

static double darkest_channel(Triple triple)
{
    return fmin(triple.at[0], fmin(triple.at[1], triple.at[2]));
}

// Returns the cost of a reading as `clear` plus glare of this tint. The channel that is farthest
// from clipping tells how much glare there is, and the others must agree.
static inline double tinted_misfit(const PreparedReadings *prepared, int index, Triple clear,
                                   Triple tint)
{
    const Triple level = prepared->level[index];
    int least_clipped = 0;
    for (int channel = 1; channel < 3; channel++)
        if ((CURVE_WHITE - clear.at[channel]) * tint.at[least_clipped] >
            (CURVE_WHITE - clear.at[least_clipped]) * tint.at[channel])
            least_clipped = channel;
    if (level.at[least_clipped] <= clear.at[least_clipped])
        return INFINITY;
    const double glare =
        (level.at[least_clipped] - clear.at[least_clipped]) / tint.at[least_clipped];
    double squares = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double sum = clear.at[channel] + glare * tint.at[channel];
        const double residual = (level.at[channel] - (sum < CURVE_WHITE ? sum : CURVE_WHITE)) *
                                prepared->glare_precision[index].at[channel];
        squares += residual * residual;
    }
    return squares / 2;
}

// Glare has the colour of the lamp. That is white if the camera is balanced for it, and otherwise
// much like the cube's palest colour. Returns the cost under an even mixture of the two.
static double glare_misfit(const PreparedReadings *prepared, int index, Triple light, Triple palest)
{
    Triple clear;
    double slope = 0;
    for (int channel = 0; channel < 3; channel++)
        clear.at[channel] = tone_curve_at(prepared->curve.level, light.at[channel], &slope);
    const double white = tinted_misfit(prepared, index, clear, (Triple){{1, 1, 1}});
    const double tinted = tinted_misfit(prepared, index, clear, palest);
    const double least = fmin(white, tinted);
    if (least > HOPELESS_MISFIT)
        return least;
    return least + M_LN2 - log1p(exp(-fabs(white - tinted)));
}

// Fills `by_frame` with the light, in each frame, of the colour whose darkest channel is brightest.
static void find_palest(const ColourModel *model, const PreparedReadings *prepared,
                        Triple *by_frame)
{
    int palest = 0;
    double most = -INFINITY;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const double darkest = darkest_channel(model->colour[colour]);
        palest = darkest > most ? colour : palest;
        most = fmax(most, darkest);
    }
    for (int frame = 0; frame < prepared->readings->frames; frame++)
        for (int channel = 0; channel < 3; channel++)
            by_frame[frame].at[channel] =
                exp(model->colour[palest].at[channel] + model->gain[frame].at[channel] +
                    prepared->lift[frame].at[channel]);
}

static double cost_without_glare(const ColourModel *model, const Residual *residual, int colour)
{
    return model->log_spread[colour] +
           (STUDENT_T_DEGREES + 3) / 2 * log(1 + residual->squared_length / STUDENT_T_DEGREES);
}

// Fills `chances` with the probability that each reading has glare, if the readings show this cube.
static void find_glare(const ColourModel *model, const PreparedReadings *prepared, const Cube *cube,
                       double *chances)
{
    Triple palest[READINGS_FRAMES_MAX];
    find_palest(model, prepared, palest);
    for (int i = 0; i < prepared->readings->count; i++) {
        const Reading *reading = &prepared->readings->items[i];
        const int colour = cube->colour[reading->sticker];
        const Residual residual =
            residual_of(model, prepared, i, model_shade_at(model, prepared, i), colour);
        const double excess =
            cost_without_glare(model, &residual, colour) - prepared->glare_cost[i];
        const double misfit =
            excess > 0 ? glare_misfit(prepared, i, residual.light, palest[reading->frame])
                       : INFINITY;
        chances[i] = 1 / (1 + exp(misfit - excess));
    }
}

void likelihood_weigh_readings(const ColourModel *model, const PreparedReadings *prepared,
                               const Cube *cube, double *weights)
{
    if (prepared->clipped_share <= OVEREXPOSED_SHARE)
        return;
    find_glare(model, prepared, cube, weights);
    for (int i = 0; i < prepared->readings->count; i++)
        weights[i] = 1 - GLARE_DISCOUNT * weights[i];
}

// The share of readings with glare has a beta prior, whose mean is the share that the costs assume.
double likelihood_glare_rarity(const ColourModel *model, const PreparedReadings *prepared,
                               const Cube *cube)
{
    double chances[READINGS_MAX];
    find_glare(model, prepared, cube, chances);
    double glaring = GLARE_PRIOR_READINGS * exp(-GLARE_COST);
    for (int i = 0; i < prepared->readings->count; i++)
        glaring += chances[i];
    return fmax(0, log((prepared->readings->count + GLARE_PRIOR_READINGS) / glaring) - GLARE_COST);
}

void likelihood_costs(const ColourModel *model, const PreparedReadings *prepared,
                      StickerCosts *costs)
{
    *costs = (StickerCosts){.size = prepared->readings->size};
    Triple palest[READINGS_FRAMES_MAX];
    find_palest(model, prepared, palest);
    for (int i = 0; i < prepared->readings->count; i++) {
        const Reading *reading = &prepared->readings->items[i];
        const double shade = model_shade_at(model, prepared, i);
        const double glare_base = prepared->glare_cost[i];
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const Residual residual = residual_of(model, prepared, i, shade, colour);
            const double clear = cost_without_glare(model, &residual, colour);
            const double glaring =
                clear > glare_base
                    ? glare_base + glare_misfit(prepared, i, residual.light, palest[reading->frame])
                    : clear;
            // Readings of one sticker share its flaws, so together they count as one.
            costs->cost[reading->sticker][colour] +=
                (clear < glaring ? clear : glaring) / prepared->reading_count[reading->sticker];
        }
    }
}

bool likelihood_is_far_off(const ColourModel *model, const PreparedReadings *prepared, int index,
                           int colour)
{
    const double shade = model_shade_at(model, prepared, index);
    const Triple own = residual_of(model, prepared, index, shade, colour).difference;
    if (darkest_channel(own) > -FAR_OFF)
        return false;
    for (int other = 0; other < COLOUR_COUNT; other++) {
        const Triple difference = residual_of(model, prepared, index, shade, other).difference;
        if (4 * triple_dot(difference, difference) < triple_dot(own, own))
            return true;
    }
    return false;
}

bool likelihood_is_nearly_white(const PreparedReadings *prepared, int index)
{
    return darkest_channel(prepared->level[index]) >= WASHED_OUT_LEVEL;
}

bool likelihood_is_washed_out(const ColourModel *model, const PreparedReadings *prepared, int index,
                              int colour)
{
    if (!likelihood_is_nearly_white(prepared, index))
        return false;
    const double shade = model_shade_at(model, prepared, index);
    return darkest_channel(residual_of(model, prepared, index, shade, colour).light) <
           log(DEEP_LEVEL);
}

// Corrects the margins of alternatives for what the colour model gets wrong or leaves out: alike
// colours, clipping, glare, and how common each colour scheme is.
//
// A margin is the sum of a prior, which comes from the mappings, and the evidence of the readings.
#include "vision/inference/alternatives/margins.h"

#include "vision/colour/fit/model_fit.h"
#include "vision/colour/likelihood.h"
#include "vision/inference/colour_names.h"

#include <math.h>

enum { CROSS_VALIDATIONS_MAX = 8 };

static const double HARMLESS_CLIPPING = 1.0 / COLOUR_COUNT; // of all channels, as if of one colour
static const double WASHED_OUT_MARGIN = 3; // the most that a shade of white can decide
static const double OTHER_SCHEME_COST = 3; // nineteen cubes in twenty have the Western scheme
static const double OVERFITTED_MARGIN = 14; // a fit to the wrong cube hardly ever gains more
// Two colours look alike if a sticker gives less evidence than this between them, on average.
// Splitting the readings of one colour in two gives about 3.
static const double ALIKE_SEPARATION = 4;

// Returns the mean evidence that a sticker of one of two colours is not of the other.
static double separation_of(const Hypothesis *hypothesis, const PreparedReadings *prepared, int one,
                            int other)
{
    double sum = 0;
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(hypothesis->seen.size); sticker++) {
        const double *costs = hypothesis->costs.cost[sticker];
        const int own = hypothesis->seen.colour[sticker];
        if (prepared->reading_count[sticker] && (own == one || own == other)) {
            sum += costs[own == one ? other : one] - costs[own];
            count++;
        }
    }
    return sum / fmax(1, count);
}

// Returns the separation of the two colours in which an alternative differs from the best, or
// infinity if there are not just two. Nearly white readings do not count: clipping leaves them less
// noise than the model allows, and so none to overfit.
static double disputed_separation(const Alternatives *alternatives, const Alternative *alternative)
{
    const Hypothesis *best = alternatives->best;
    const PreparedReadings *prepared = &alternatives->hypotheses->prepared;
    unsigned colours = 0;
    for (int i = 0; i < prepared->readings->count; i++) {
        const int sticker = prepared->readings->items[i].sticker;
        const int own = best->seen.colour[sticker];
        const int other = alternative->seen.colour[sticker];
        if (own != other && !likelihood_is_nearly_white(prepared, i))
            colours |= 1U << own | 1U << other;
    }
    if (__builtin_popcount(colours) != 2)
        return INFINITY;
    return separation_of(best, prepared, __builtin_ctz(colours),
                         __builtin_ctz(colours & (colours - 1)));
}

// If two colours look nearly the same, a model can learn chance differences between any two groups
// of their stickers. So the evidence must also hold under a model that was fitted to neither cube.
// Even that model's difference is partly chance, the more so the less the colours are separated.
static double allow_for_alike_colours(const Alternatives *alternatives,
                                      const Alternative *alternative, double evidence)
{
    const double separation = disputed_separation(alternatives, alternative);
    if (separation >= ALIKE_SEPARATION)
        return evidence;
    const PreparedReadings *prepared = &alternatives->hypotheses->prepared;
    const Hypothesis *best = alternatives->best;
    Hypothesis neutral = {.model = best->model};
    model_fit_neutral(&neutral.model, prepared, &best->seen, &alternative->seen);
    likelihood_costs(&neutral.model, prepared, &neutral.costs);
    const double held_out = hypothesis_cost_of(&neutral, best->mapping, &alternative->seen) -
                            hypothesis_cost_of(&neutral, best->mapping, &best->seen);
    return fmin(evidence, held_out * fmax(0, separation) / ALIKE_SEPARATION);
}

// Corrects the evidence against an alternative that differs from the best only in which nearly
// white readings are deep colours under glare. If it needs more of those, it is less likely where
// the other readings have little glare. Otherwise only shades of white decide, and they say very
// little.
static double allow_for_glare(const Alternatives *alternatives, const Alternative *alternative,
                              double evidence, double glare_rarity)
{
    const Hypothesis *best = alternatives->best;
    const PreparedReadings *prepared = &alternatives->hypotheses->prepared;
    int added = 0;
    for (int i = 0; i < prepared->readings->count; i++) {
        const int sticker = prepared->readings->items[i].sticker;
        const int own = best->seen.colour[sticker];
        const int other = alternative->seen.colour[sticker];
        if (own == other)
            continue;
        const bool had_glare = likelihood_is_washed_out(&best->model, prepared, i, own);
        const bool has_glare = likelihood_is_washed_out(&best->model, prepared, i, other);
        if (!had_glare && !has_glare)
            return evidence;
        added += has_glare - had_glare;
    }
    if (added > 0)
        return evidence + added * glare_rarity;
    return alternative_has_mistake(alternative) ? evidence : fmin(evidence, WASHED_OUT_MARGIN);
}

// Returns the prior cost of a colour scheme under a hypothesis's model.
static double scheme_cost(const Hypothesis *hypothesis, ColourScheme scheme,
                          const PreparedReadings *prepared)
{
    return colour_names_scheme(&hypothesis->model, scheme, prepared) == SCHEME_WESTERN
               ? 0
               : OTHER_SCHEME_COST;
}

// Photos without names can be arranged in so many ways that a 2x2x2 with some mistake often shows
// the same colours. Returns how much rarer such a cube's colour scheme is than the best one's.
static double scheme_margin(const Alternatives *alternatives, const Alternative *alternative)
{
    const Hypothesis *best = alternatives->best;
    const Hypothesis *own = alternative->hypothesis ? alternative->hypothesis : best;
    const PreparedReadings *prepared = &alternatives->hypotheses->prepared;
    if (!best->mapping.turns.order || !alternative_has_mistake(alternative) ||
        !alternative_sees_same_colours(alternatives, alternative))
        return 0;
    return scheme_cost(own, alternative->mapping.scheme, prepared) -
           scheme_cost(best, best->mapping.scheme, prepared);
}

// The model takes a clipped channel for a measurement, though it is only a bound, and so is too
// sure of readings that have many. The evidence is therefore scaled by the share that is not
// clipped.
static double allow_for_clipping(const PreparedReadings *prepared, double evidence)
{
    const double weight = fmin(1, (1 - prepared->clipped_share) / (1 - HARMLESS_CLIPPING));
    return fmin(evidence, weight * evidence);
}

void margins_correct(Alternatives *alternatives)
{
    const Hypothesis *best = alternatives->best;
    const PreparedReadings *prepared = &alternatives->hypotheses->prepared;
    const double glare_rarity = likelihood_glare_rarity(&best->model, prepared, &best->seen);
    int validations = 0;
    for (Alternative *each = alternatives->items; each < alternatives->items + alternatives->count;
         each++) {
        const double prior = mapping_cost(each->mapping, best->seen.size) -
                             mapping_cost(best->mapping, best->seen.size);
        double evidence = each->margin - prior;
        if (each->margin < OVERFITTED_MARGIN && !alternative_has_mistake(each) &&
            validations++ < CROSS_VALIDATIONS_MAX)
            evidence = allow_for_alike_colours(alternatives, each, evidence);
        evidence = allow_for_clipping(prepared, evidence);
        evidence = allow_for_glare(alternatives, each, evidence, glare_rarity);
        // That plain faces are common is no evidence about stickers that nobody saw.
        if (alternative_sees_same_colours(alternatives, each))
            evidence = fmin(evidence, 0);
        each->margin = prior + evidence + scheme_margin(alternatives, each);
    }
}

// Computes the odds against the best hypothesis, by Bayesian model comparison.
//
// A hypothesis's cost is its negative log posterior, so an alternative that costs m more has odds
// of exp(-m). The sum over all cubes is out of reach, but nearly all of it comes from the few that
// are close, which alternatives.c lists. The best hypothesis's colour model favours the cube that
// it was fitted to. So each close alternative gets a model of its own before the two are compared.
#include "vision/inference/confidence.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "vision/colour/fit/model_fit.h"
#include "vision/colour/likelihood.h"
#include "vision/inference/alternatives.h"
#include "vision/inference/colour_names.h"

#include <math.h>

enum { REFITS_MAX = 48, MISTAKE_REFITS_MAX = 24, NEUTRAL_FITS_MAX = 8, REPLACEMENTS_MAX = 4 };

static const double HARMLESS_CLIPPING = 1.0 / COLOUR_COUNT; // of all channels, as if of one colour
static const double WASHED_OUT_MARGIN = 3; // the most that a shade of white can decide
static const double OTHER_SCHEME_COST = 3; // nineteen cubes in twenty have the Western scheme
static const double OVERFITTED_MARGIN = 14; // a fit to the wrong cube hardly ever gains more
// Two colours look alike if a sticker gives less evidence than this between them, on average.
// Splitting the readings of one colour in two gives about 3.
static const double ALIKE_SEPARATION = 4;
static const double ODDS_MARGIN_MAX = 600; // keeps the sum of all odds finite

typedef struct {
    Alternatives alternatives;
    Hypothesis refitted_best; // the best, after as much more fitting as an alternative gets
    Hypothesis trial, better;
    Hypothesis mistaken; // the likeliest alternative with a mistake
    double mistaken_margin;
    double glare_rarity; // of the best
} Comparison;

// Gives the alternative a model of its own in `trial`, and returns its margin with that.
static double refit(Comparison *comparison, const Alternative *alternative)
{
    comparison->trial = *comparison->alternatives.best;
    hypothesis_refit(&comparison->trial, &comparison->alternatives.hypotheses->prepared,
                     alternative->mapping, &alternative->cube);
    return comparison->trial.cost - comparison->refitted_best.cost;
}

// Refits the closest alternatives. Returns whether one without a mistake has beaten the best;
// `better` is then its hypothesis.
static bool refit_closest(Comparison *comparison)
{
    const Hypothesis *best = comparison->alternatives.best;
    comparison->mistaken_margin = INFINITY;
    if (!comparison->alternatives.count)
        return false;
    comparison->refitted_best = *best;
    hypothesis_refit(&comparison->refitted_best, &comparison->alternatives.hypotheses->prepared,
                     best->mapping, &best->cube);
    double least = 0;
    int legal = 0;
    int mistaken = 0;
    for (Alternative *alternative = comparison->alternatives.items;
         alternative < comparison->alternatives.items + comparison->alternatives.count;
         alternative++) {
        if (alternative_has_mistake(alternative) ? mistaken++ >= MISTAKE_REFITS_MAX
                                                 : legal++ >= REFITS_MAX)
            continue;
        const double margin =
            alternative->hypothesis ? alternative->margin : refit(comparison, alternative);
        const Hypothesis *hypothesis =
            alternative->hypothesis ? alternative->hypothesis : &comparison->trial;
        alternative->margin = fmin(alternative->margin, margin);
        if (alternative_has_mistake(alternative) &&
            alternative->margin < comparison->mistaken_margin) {
            comparison->mistaken_margin = alternative->margin;
            comparison->mistaken = *hypothesis;
        } else if (!alternative_has_mistake(alternative) && !alternative->hypothesis &&
                   margin < least) {
            least = margin;
            comparison->better = *hypothesis;
        }
    }
    return least < 0;
}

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

// Returns whether an alternative differs from the best only in two colours that look alike. Nearly
// white readings do not count: clipping leaves them less noise than the model allows, and so none
// to overfit.
static bool confuses_alike_colours(const Comparison *comparison, const Alternative *alternative)
{
    const Hypothesis *best = comparison->alternatives.best;
    const PreparedReadings *prepared = &comparison->alternatives.hypotheses->prepared;
    unsigned colours = 0;
    for (int i = 0; i < prepared->readings->count; i++) {
        const int sticker = prepared->readings->items[i].sticker;
        const int own = best->seen.colour[sticker];
        const int other = alternative->seen.colour[sticker];
        if (own != other && !likelihood_is_nearly_white(prepared, i))
            colours |= 1U << own | 1U << other;
    }
    return __builtin_popcount(colours) == 2 &&
           separation_of(best, prepared, __builtin_ctz(colours),
                         __builtin_ctz(colours & (colours - 1))) < ALIKE_SEPARATION;
}

// If two colours look nearly the same, a model can learn chance differences between any two groups
// of their stickers. So the best cube must also win under a model that was fitted to neither cube.
static void cross_validate_closest(Comparison *comparison)
{
    Alternatives *alternatives = &comparison->alternatives;
    const PreparedReadings *prepared = &alternatives->hypotheses->prepared;
    const Hypothesis *best = alternatives->best;
    Hypothesis *neutral = &comparison->trial;
    int fits = 0;
    for (Alternative *alternative = alternatives->items;
         alternative < alternatives->items + alternatives->count && fits < NEUTRAL_FITS_MAX;
         alternative++) {
        if (alternative->margin > OVERFITTED_MARGIN || alternative_has_mistake(alternative) ||
            !confuses_alike_colours(comparison, alternative))
            continue;
        fits++;
        neutral->model = best->model;
        model_fit_neutral(&neutral->model, prepared, &best->seen, &alternative->seen);
        likelihood_costs(&neutral->model, prepared, &neutral->costs);
        const double margin =
            hypothesis_cost_of(neutral, alternative->mapping, &alternative->seen) -
            hypothesis_cost_of(neutral, best->mapping, &best->seen);
        alternative->margin = fmin(alternative->margin, margin);
    }
}

// Returns whether one piece of advice would serve for both mistakes.
static bool is_same_mistake(Mistake mistake, Mistake other)
{
    if (mistake.kind != other.kind)
        return false;
    if (mistake.kind == MISTAKE_REPEATED_FACE && mistake.one == other.other)
        return mistake.other == other.one;
    return !mistake_is_of_faces(mistake) ||
           (mistake.one == other.one && mistake.other == other.other);
}

// Corrects the margin of an alternative that differs from the best only in which nearly white
// readings are deep colours under glare. If it needs more of those, it is less likely where the
// other readings have little glare. Otherwise only shades of white decide, and they say very
// little.
static double allow_for_glare(const Comparison *comparison, const Alternative *alternative,
                              double evidence)
{
    const Hypothesis *best = comparison->alternatives.best;
    const PreparedReadings *prepared = &comparison->alternatives.hypotheses->prepared;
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
        return evidence + added * comparison->glare_rarity;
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
static double scheme_margin(const Comparison *comparison, const Alternative *alternative)
{
    const Hypothesis *best = comparison->alternatives.best;
    const Hypothesis *own = alternative->hypothesis ? alternative->hypothesis : best;
    const PreparedReadings *prepared = &comparison->alternatives.hypotheses->prepared;
    if (!best->mapping.turns.order || !alternative_has_mistake(alternative) ||
        !alternative_sees_same_colours(&comparison->alternatives, alternative))
        return 0;
    return scheme_cost(own, alternative->mapping.scheme, prepared) -
           scheme_cost(best, best->mapping.scheme, prepared);
}

// Returns an alternative's odds against the best. The model takes a clipped channel for a
// measurement, though it is only a bound, and so is too sure of readings that have many. The
// log-likelihood ratio is therefore scaled by the share of channels that are not clipped.
static double odds_of(const Comparison *comparison, const Alternative *alternative)
{
    const int size = alternative->seen.size;
    const double prior = mapping_cost(alternative->mapping, size) -
                         mapping_cost(comparison->alternatives.best->mapping, size);
    const double weight =
        fmin(1, (1 - comparison->alternatives.hypotheses->prepared.clipped_share) /
                    (1 - HARMLESS_CLIPPING));
    double evidence = alternative->margin - prior;
    evidence = allow_for_glare(comparison, alternative, fmin(evidence, weight * evidence));
    // That plain faces are common is no evidence about stickers that nobody saw.
    if (alternative_sees_same_colours(&comparison->alternatives, alternative))
        evidence = fmin(evidence, 0);
    const double margin = prior + evidence + scheme_margin(comparison, alternative);
    return exp(fmin(ODDS_MARGIN_MAX, -margin));
}

static void count_alternative(const Comparison *comparison, const Alternative *alternative,
                              AlternativeOdds *odds_against)
{
    const Hypothesis *best = comparison->alternatives.best;
    const double odds = odds_of(comparison, alternative);
    if (alternative_has_mistake(alternative) &&
        is_same_mistake(alternative->mapping.mistake, odds_against->mistaken.mapping.mistake))
        odds_against->mistaken_odds += odds;
    if (alternative_is_harmless(&comparison->alternatives, alternative)) {
        odds_against->harmless_odds += odds;
        return;
    }
    odds_against->total += odds;
    odds_against->mistake_odds += alternative_has_mistake(alternative) ? odds : 0;
    bool same_colours = true;
    for (int sticker = 0; sticker < sticker_count(best->seen.size); sticker++)
        if (alternative->seen.colour[sticker] != best->seen.colour[sticker]) {
            odds_against->sticker_odds[sticker] += odds;
            same_colours = false;
        }
    odds_against->same_colour_odds += same_colours ? odds : 0;
    if (alternative_has_mistake(alternative))
        return;
    if (!same_colours && alternative_sees_same_colours(&comparison->alternatives, alternative))
        odds_against->unseen_odds += odds;
    for (Face face = FACE_U; same_colours && face < FACE_COUNT; face++)
        if ((alternative->mapping.turns.quarters[face] - best->mapping.turns.quarters[face]) %
            turns_period(&best->seen, face))
            odds_against->turn_odds[face] += odds;
    odds_against->rests_on_upright |= same_colours && turns_are_upright(best->mapping.turns);
}

bool confidence_compute_odds(Hypotheses *hypotheses, AlternativeOdds *odds_against, Error *error)
{
    Comparison *comparison = memory_new(1, sizeof *comparison, error);
    if (!comparison)
        return false;
    for (int replacements = 0;; replacements++) {
        alternatives_gather(&comparison->alternatives, hypotheses);
        if (!refit_closest(comparison) || replacements == REPLACEMENTS_MAX ||
            !hypotheses_add(hypotheses, &comparison->better) ||
            hypotheses->best == comparison->alternatives.best)
            break;
    }
    cross_validate_closest(comparison);
    const Hypothesis *best = comparison->alternatives.best;
    comparison->glare_rarity =
        likelihood_glare_rarity(&best->model, &hypotheses->prepared, &best->seen);
    *odds_against = (AlternativeOdds){.rests_on_order = comparison->alternatives.rests_on_order};
    if (comparison->mistaken_margin < INFINITY)
        odds_against->mistaken = comparison->mistaken;
    for (int i = 0; i < comparison->alternatives.count; i++)
        count_alternative(comparison, &comparison->alternatives.items[i], odds_against);
    free(comparison);
    return cancel_check(error); // a search that was cut short must not be judged
}

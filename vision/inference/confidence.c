// Computes the odds against the best hypothesis, by Bayesian model comparison.
//
// A hypothesis's cost is its negative log posterior, so an alternative that costs m more has odds
// of exp(-m). The sum over all cubes is out of reach, but nearly all of it comes from the few that
// are close, which alternatives/ lists. The best hypothesis's colour model favours the cube that
// it was fitted to. So each close alternative gets a model of its own before the two are compared.
#include "vision/inference/confidence.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "vision/inference/alternatives/margins.h"

#include <math.h>

enum { REFITS_MAX = 48, MISTAKE_REFITS_MAX = 24, REPLACEMENTS_MAX = 4 };

static const double ODDS_MARGIN_MAX = 600; // keeps the sum of all odds finite

typedef struct {
    Alternatives alternatives;
    Hypothesis refitted_best; // the best, after as much more fitting as an alternative gets
    Hypothesis trial, better;
    Hypothesis mistaken; // the likeliest alternative with a mistake
    double mistaken_margin;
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

static void count_alternative(const Alternatives *alternatives, const Alternative *alternative,
                              AlternativeOdds *odds_against)
{
    const Hypothesis *best = alternatives->best;
    const double odds = exp(fmin(ODDS_MARGIN_MAX, -alternative->margin));
    if (alternative_has_mistake(alternative) &&
        is_same_mistake(alternative->mapping.mistake, odds_against->mistaken.mapping.mistake))
        odds_against->mistaken_odds += odds;
    if (alternative_is_harmless(alternatives, alternative)) {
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
    if (!same_colours && alternative_sees_same_colours(alternatives, alternative))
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
    margins_correct(&comparison->alternatives);
    *odds_against = (AlternativeOdds){.rests_on_order = comparison->alternatives.rests_on_order};
    if (comparison->mistaken_margin < INFINITY)
        odds_against->mistaken = comparison->mistaken;
    for (int i = 0; i < comparison->alternatives.count; i++)
        count_alternative(&comparison->alternatives, &comparison->alternatives.items[i],
                          odds_against);
    free(comparison);
    return cancel_check(error); // a search that was cut short must not be judged
}

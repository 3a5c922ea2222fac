// Gives each close rival of the best cube a colour model of its own, and adds up their odds.
#include "vision/fit/contest/contest.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "vision/fit/contest/rivals.h"

#include <math.h>

enum { REFITS_MAX = 48, MISTAKE_REFITS_MAX = 24, UPSETS_MAX = 4 };

static const double HARMLESS_CLIPPING = 1.0 / COLOUR_COUNT; // of all channels, as if of one colour
static const double ODDS_MARGIN_MAX = 600; // keeps the sum of all odds finite

typedef struct {
    Rivals rivals;
    Fit champion; // the best, after as much more fitting as a rival gets
    Fit trial, upset;
    Fit mistaken; // the likeliest rival with a mistake
    double mistaken_margin;
} Contest;

// Gives the rival a model of its own in `trial`, and returns its margin with that.
static double refit(Contest *contest, const Rival *rival)
{
    contest->trial = *contest->rivals.best;
    fit_adopt(&contest->trial, &contest->rivals.fits->evidence, rival->layout, &rival->cube);
    return contest->trial.cost - contest->champion.cost;
}

// Returns whether a rival without a mistake has beaten the best; `upset` is then its fit.
static bool refit_closest(Contest *contest)
{
    const Fit *best = contest->rivals.best;
    contest->mistaken_margin = INFINITY;
    if (!contest->rivals.count)
        return false;
    contest->champion = *best;
    fit_adopt(&contest->champion, &contest->rivals.fits->evidence, best->layout, &best->cube);
    double least = 0;
    int legal = 0;
    int mistaken = 0;
    for (Rival *rival = contest->rivals.items;
         rival < contest->rivals.items + contest->rivals.count; rival++) {
        if (rival_has_mistake(rival) ? mistaken++ >= MISTAKE_REFITS_MAX : legal++ >= REFITS_MAX)
            continue;
        const double margin = rival->fit ? rival->margin : refit(contest, rival);
        const Fit *fit = rival->fit ? rival->fit : &contest->trial;
        rival->margin = fmin(rival->margin, margin);
        if (rival_has_mistake(rival) && rival->margin < contest->mistaken_margin) {
            contest->mistaken_margin = rival->margin;
            contest->mistaken = *fit;
        } else if (!rival_has_mistake(rival) && !rival->fit && margin < least) {
            least = margin;
            contest->upset = *fit;
        }
    }
    return least < 0;
}

// Whether one piece of advice would serve for both.
static bool is_same_mistake(Mistake mistake, Mistake other)
{
    if (mistake.kind != other.kind)
        return false;
    if (mistake.kind == MISTAKE_REPEATED_FACE && mistake.one == other.other)
        return mistake.other == other.one;
    return !mistake_is_of_faces(mistake) ||
           (mistake.one == other.one && mistake.other == other.other);
}

// The model takes a clipped channel for a measurement, though it is only a bound, and so is too
// sure of readings that have many. Its evidence against a rival counts by the share that is not
// clipped.
static double odds_of(const Contest *contest, const Rival *rival)
{
    const int size = rival->seen.size;
    const double prior =
        layout_cost(rival->layout, size) - layout_cost(contest->rivals.best->layout, size);
    const double weight =
        fmin(1, (1 - contest->rivals.fits->evidence.clipped_share) / (1 - HARMLESS_CLIPPING));
    const double margin = fmin(rival->margin, prior + weight * (rival->margin - prior));
    return exp(fmin(ODDS_MARGIN_MAX, -margin));
}

static void count_rival(const Contest *contest, const Rival *rival, FindingStatus *verdict)
{
    const Fit *best = contest->rivals.best;
    const double odds = odds_of(contest, rival);
    if (rival_has_mistake(rival) &&
        is_same_mistake(rival->layout.mistake, verdict->mistaken.layout.mistake))
        verdict->mistaken_odds += odds;
    if (rival_is_harmless(&contest->rivals, rival)) {
        verdict->harmless_odds += odds;
        return;
    }
    verdict->odds += odds;
    verdict->mistake_odds += rival_has_mistake(rival) ? odds : 0;
    bool same_colours = true;
    for (int sticker = 0; sticker < sticker_count(best->seen.size); sticker++)
        if (rival->seen.colour[sticker] != best->seen.colour[sticker]) {
            verdict->sticker_odds[sticker] += odds;
            same_colours = false;
        }
    if (rival_has_mistake(rival))
        return;
    for (Face face = FACE_U; same_colours && face < FACE_COUNT; face++)
        if ((rival->layout.turns.quarters[face] - best->layout.turns.quarters[face]) %
            turns_period(&best->seen, face))
            verdict->turn_odds[face] += odds;
    verdict->rests_on_upright |= same_colours && turns_are_upright(best->layout.turns);
}

bool contest_judge(Fits *fits, FindingStatus *verdict, Error *error)
{
    Contest *contest = memory_new(1, sizeof *contest, error);
    if (!contest)
        return false;
    for (int upsets = 0;; upsets++) {
        rivals_gather(&contest->rivals, fits);
        if (!refit_closest(contest) || upsets == UPSETS_MAX || !fits_add(fits, &contest->upset) ||
            fits->best == contest->rivals.best)
            break;
    }
    *verdict = (FindingStatus){.rests_on_order = contest->rivals.rests_on_order};
    if (contest->mistaken_margin < INFINITY)
        verdict->mistaken = contest->mistaken;
    for (int i = 0; i < contest->rivals.count; i++)
        count_rival(contest, &contest->rivals.items[i], verdict);
    free(contest);
    return cancel_check(error); // a search that was cut short must not be judged
}

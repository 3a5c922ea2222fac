// Gathers the rivals of the best cube, and gives each close one a colour model of its own.
#include "vision/fit/contest.h"

#include "common/base/memory.h"

#include <math.h>

enum { RIVALS_MAX = STICKERS_MAX + 4 * LAYOUTS_MAX + FITS_MAX, REFITS_MAX = 48, UPSETS_MAX = 4 };

// Margins are natural logs of odds. A model favours the cube that it was fitted to, the more so the
// fewer stickers there are; past this margin over their number, a fit of its own saves no rival.
static const double CLOSE_MARGIN_STICKERS = 2000;
static const double USUAL_WORST_MISFIT = 10;
static const double MISBUILT_MARGIN = 8;

typedef struct {
    Layout layout;
    Cube cube, seen; // in the best fit's colours
    double margin;
    bool is_fitted, is_misbuilt;
} Rival;

typedef struct {
    const Fits *fits;
    const Fit *best;
    double close_margin;
    int count;
    Rival rivals[RIVALS_MAX];
    Fit champion; // the best, after as much more fitting as a rival gets
    Fit trial, upset;
} Contest;

static Rival rival_of(const Contest *contest, Layout layout, const Cube *cube)
{
    const Fit *best = contest->best;
    Rival rival = {.layout = layout, .cube = *cube, .seen = turns_as_seen(cube, layout.turns)};
    rival.margin = fit_cost_of(best, layout, &rival.seen) - best->cost;
    return rival;
}

// Each cube counts once, at its best.
static void enter(Contest *contest, const Rival *rival)
{
    if (rival->margin >= contest->close_margin || cube_equals_up_to_colours(&rival->cube, &contest->best->cube))
        return;
    Rival *known = contest->rivals;
    while (known < contest->rivals + contest->count && !cube_equals_up_to_colours(&known->cube, &rival->cube))
        known++;
    if (known == contest->rivals + contest->count)
        contest->rivals[contest->count++] = *rival;
    else if (rival->margin < known->margin)
        *known = *rival;
}

static void enter_cube(Contest *contest, Layout layout, const Cube *cube, bool is_misbuilt)
{
    Rival rival = rival_of(contest, layout, cube);
    rival.is_misbuilt = is_misbuilt;
    enter(contest, &rival);
}

static void enter_neighbour(void *context, const Cube *cube)
{
    Contest *contest = context;
    enter_cube(contest, contest->best->layout, cube, false);
}

static void enter_layout(Contest *contest, Layout layout, double limit)
{
    const StickerCosts upright = turns_upright_costs(&contest->best->costs, layout.turns);
    Cube cube;
    const bool is_misbuilt = assign_misbuilt(&upright, layout.scheme, &cube);
    enter_cube(contest, layout, &cube, is_misbuilt);
    if (is_misbuilt && layout_assign(&contest->best->costs, layout, limit, &cube) < limit)
        enter_cube(contest, layout, &cube, false);
}

static void enter_layouts(Contest *contest, const LayoutChoice *choice)
{
    Layouts layouts;
    layouts_list(&contest->best->costs, choice, &layouts);
    for (int i = 0; i < layouts.count; i++)
        enter_layout(contest, layouts.items[i].layout, choice->limit);
}

static void enter_other_layouts(Contest *contest)
{
    const Fit *best = contest->best;
    Cube cube;
    const double limit =
        layout_assign(&best->costs, best->layout, INFINITY, &cube) + contest->close_margin;
    LayoutChoice choice = layouts_choice(contest->fits->any_turns, LAYOUTS_MAX, limit);
    enter_layouts(contest, &choice);
    // Turns that change nothing, as of a face in one colour, may have crowded out those that do.
    bool narrower = false;
    for (Face face = FACE_U; contest->fits->any_turns && face < FACE_COUNT; face++) {
        const int period = turns_period(&best->seen, face);
        choice.quarters[face] = (uint8_t)((1 << period) - 1);
        narrower |= period < 4;
    }
    if (narrower)
        enter_layouts(contest, &choice);
}

// Another start numbers the colours in its own way.
static void enter_start(Contest *contest, const Fit *fit)
{
    int shared[COLOUR_COUNT][COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(fit->seen.size); sticker++)
        shared[fit->seen.colour[sticker]][contest->best->seen.colour[sticker]]++;
    uint8_t names[COLOUR_COUNT] = {0};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (uint8_t name = 0; name < COLOUR_COUNT; name++)
            if (shared[colour][name] > shared[colour][names[colour]])
                names[colour] = name;
    Rival rival = {fit->layout, fit->cube, fit->seen, fit->cost - contest->best->cost, true, false};
    cube_recolour(&rival.seen, names);
    enter(contest, &rival);
}

static int by_margin(const void *one, const void *other)
{
    const double difference = ((const Rival *)one)->margin - ((const Rival *)other)->margin;
    return (difference > 0) - (difference < 0);
}

// A sticker that fits no colour is a sign that the model is off, and that refitting may gain more.
static double close_margin_of(const Fit *best)
{
    const int count = sticker_count(best->seen.size);
    double worst = 0;
    for (int sticker = 0; sticker < count; sticker++) {
        const int colour = best->seen.colour[sticker];
        worst = fmax(worst, best->costs.cost[sticker][colour] - best->model.log_spread[colour]);
    }
    return CLOSE_MARGIN_STICKERS / count + 3 * fmax(0, worst - USUAL_WORST_MISFIT);
}

static void gather(Contest *contest)
{
    const Fit *best = contest->best = contest->fits->best;
    const StickerCosts upright = turns_upright_costs(&best->costs, best->layout.turns);
    contest->count = 0;
    contest->close_margin = close_margin_of(best);
    assign_rivals(&upright, best->layout.scheme, contest->close_margin, enter_neighbour, contest);
    enter_other_layouts(contest);
    for (int i = 0; i < contest->fits->count; i++)
        enter_start(contest, &contest->fits->items[i]);
    qsort(contest->rivals, (size_t)contest->count, sizeof *contest->rivals, by_margin);
}

// Returns whether a legal rival has beaten the best; `upset` is then its fit.
static bool refit_closest(Contest *contest)
{
    const Evidence *evidence = &contest->fits->evidence;
    const Fit *best = contest->best;
    if (!contest->count)
        return false;
    contest->champion = *best;
    fit_adopt(&contest->champion, evidence, best->layout, &best->cube);
    double least = 0;
    for (int i = 0; i < contest->count && i < REFITS_MAX; i++) {
        Rival *rival = &contest->rivals[i];
        if (rival->is_fitted)
            continue;
        contest->trial = *best;
        fit_adopt(&contest->trial, evidence, rival->layout, &rival->cube);
        const double margin = contest->trial.cost - contest->champion.cost;
        rival->margin = fmin(rival->margin, margin);
        if (margin < least && !rival->is_misbuilt) {
            least = margin;
            contest->upset = contest->trial;
        }
    }
    return least < 0;
}

static void count_rival(const Fit *best, const Rival *rival, FindingStatus *verdict)
{
    const double odds = exp(fmin(50, -rival->margin - (rival->is_misbuilt ? MISBUILT_MARGIN : 0)));
    verdict->odds += odds;
    verdict->misbuilt_odds += rival->is_misbuilt ? odds : 0;
    bool same_colours = true;
    for (int sticker = 0; sticker < sticker_count(best->seen.size); sticker++)
        if (rival->seen.colour[sticker] != best->seen.colour[sticker]) {
            verdict->sticker_odds[sticker] += odds;
            same_colours = false;
        }
    for (Face face = FACE_U; same_colours && face < FACE_COUNT; face++)
        if ((rival->layout.turns.quarters[face] - best->layout.turns.quarters[face]) %
            turns_period(&best->seen, face))
            verdict->turn_odds[face] += odds;
    verdict->rests_on_upright |=
        same_colours && !rival->is_misbuilt && turns_are_upright(best->layout.turns);
}

bool contest_judge(Fits *fits, FindingStatus *verdict, Error *error)
{
    Contest *contest = memory_new(1, sizeof *contest, error);
    if (!contest)
        return false;
    contest->fits = fits;
    for (int upsets = 0;; upsets++) {
        gather(contest);
        if (!refit_closest(contest) || upsets == UPSETS_MAX || !fits_add(fits, &contest->upset) ||
            fits->best == contest->best)
            break;
    }
    *verdict = (FindingStatus){0};
    for (int i = 0; i < contest->count; i++)
        count_rival(contest->best, &contest->rivals[i], verdict);
    free(contest);
    return true;
}

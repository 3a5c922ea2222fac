// Gathers rivals under the best fit's colour model, and from the other starts.
#include "vision/fit/contest/rivals.h"

#include <math.h>
#include <stdlib.h>

enum { MISBUILT_LAYOUTS = 8 }; // so many of the likeliest layouts are tried with a misbuilt cube

// Margins are natural logs of odds. A model favours the cube that it was fitted to, the more so the
// fewer stickers there are; past this margin over their number, a fit of its own saves no rival.
static const double CLOSE_MARGIN_STICKERS = 2000;
static const double USUAL_WORST_MISFIT = 10;

static Rival rival_of(const Rivals *rivals, Layout layout, const Cube *cube)
{
    const Fit *best = rivals->best;
    Rival rival = {.layout = layout, .cube = *cube, .seen = layout_as_seen(cube, layout)};
    rival.margin = fit_cost_of(best, layout, &rival.seen) - best->cost;
    return rival;
}

bool rival_has_mistake(const Rival *rival)
{
    return rival->layout.mistake.kind != MISTAKE_NONE;
}

// A misbuilt cube is known by its stickers: its `cube` is only one of the ways to mend it.
static bool is_misbuilt(const Rival *rival)
{
    return rival_has_mistake(rival) && !mistake_is_of_faces(rival->layout.mistake);
}

static bool is_same_rival(const Rival *rival, const Rival *other)
{
    if (is_misbuilt(rival) || is_misbuilt(other))
        return rival->layout.mistake.kind == other->layout.mistake.kind &&
               cube_equals_up_to_colours(&rival->seen, &other->seen);
    return rival_has_mistake(rival) == rival_has_mistake(other) &&
           cube_equals_up_to_colours(&rival->cube, &other->cube);
}

static bool gives_best_cube(const Rivals *rivals, const Rival *rival)
{
    return !is_misbuilt(rival) && cube_equals_up_to_colours(&rival->cube, &rivals->best->cube);
}

// If a plain picture repeats another, the face that is missing is plain too: no other face has any
// of its colour.
bool rival_is_harmless(const Rivals *rivals, const Rival *rival)
{
    const Mistake mistake = rival->layout.mistake;
    const Cube *seen = &rivals->best->seen;
    return gives_best_cube(rivals, rival) ||
           (mistake.kind == MISTAKE_REPEATED_FACE && fit_is_plain(seen, (Face)mistake.one) &&
            fit_is_plain(seen, (Face)mistake.other));
}

static bool sees_same_colours(const Rivals *rivals, const Rival *rival)
{
    for (int sticker = 0; sticker < sticker_count(rival->seen.size); sticker++)
        if (rivals->fits->evidence.sightings[sticker] &&
            rival->seen.colour[sticker] != rivals->best->seen.colour[sticker])
            return false;
    return true;
}

// Each cube counts once, at its best.
static void enter(Rivals *rivals, const Rival *rival)
{
    const Fit *best = rivals->best;
    if (rival->margin >= rivals->close_margin ||
        (!rival_has_mistake(rival) && gives_best_cube(rivals, rival)))
        return;
    // No better picture could rule out a mistake that changes no colour. Upright pictures that
    // show a legal cube are then taken as they are, or some cubes could never be scanned.
    if (rival_has_mistake(rival) && turns_are_upright(best->layout.turns) &&
        sees_same_colours(rivals, rival)) {
        const MistakeKind kind = rival->layout.mistake.kind;
        rivals->rests_on_order |= !gives_best_cube(rivals, rival) &&
                                  (kind == MISTAKE_SWAPPED_FACES || kind == MISTAKE_MIRRORED_FACE);
        return;
    }
    Rival *known = rivals->items;
    while (known < rivals->items + rivals->count && !is_same_rival(known, rival))
        known++;
    if (known == rivals->items + RIVALS_MAX) {
        // With no room, the least likely gives way.
        known = rivals->items;
        for (Rival *each = known; each < rivals->items + RIVALS_MAX; each++)
            known = each->margin > known->margin ? each : known;
    }
    if (known == rivals->items + rivals->count)
        rivals->items[rivals->count++] = *rival;
    else if (rival->margin < known->margin)
        *known = *rival;
}

static void enter_cube(Rivals *rivals, Layout layout, const Cube *cube)
{
    const Rival rival = rival_of(rivals, layout, cube);
    enter(rivals, &rival);
}

static void enter_neighbour(void *context, const Cube *cube)
{
    Rivals *rivals = context;
    enter_cube(rivals, rivals->best->layout, cube);
}

static void enter_mistaken(MistakeSearch *search, Layout layout, const Cube *cube, double cost)
{
    (void)cost;
    enter_cube(search->context, layout, cube);
}

// A mistake that the best model hides better than this is left to the other starts to find.
static double mistake_limit(const Rivals *rivals)
{
    return rivals->limit - rivals->close_margin / 2;
}

static void enter_mistakes(Rivals *rivals)
{
    const Fit *best = rivals->best;
    MistakeSearch search = {&best->costs, mistake_limit(rivals), enter_mistaken, rivals, true};
    mistakes_search_assembly(&search, best->layout);
    mistakes_search_near(&search, best->layout, &best->cube);
    mistakes_search_faces(&search, rivals->fits->capture);
}

static void enter_layouts(Rivals *rivals, const LayoutChoice *choice)
{
    const StickerCosts *costs = &rivals->best->costs;
    MistakeSearch search = {costs, mistake_limit(rivals), enter_mistaken, rivals, false};
    Layouts layouts;
    layouts_list(costs, choice, &layouts);
    for (int i = 0; i < layouts.count; i++) {
        const Layout layout = layouts.items[i].layout;
        Cube cube;
        if (layout_assign(costs, layout, rivals->limit, &cube) < rivals->limit)
            enter_cube(rivals, layout, &cube);
        if (i < MISBUILT_LAYOUTS)
            mistakes_search_assembly(&search, layout);
    }
}

static void enter_other_layouts(Rivals *rivals)
{
    const Fit *best = rivals->best;
    const bool any_turns = rivals->fits->capture == CAPTURE_PHOTOS;
    LayoutChoice choice = layouts_choice(any_turns, LAYOUTS_MAX, rivals->limit);
    enter_layouts(rivals, &choice);
    // Turns that change nothing, as of a face in one colour, may have crowded out those that do.
    bool narrower = false;
    for (Face face = FACE_U; any_turns && face < FACE_COUNT; face++) {
        const int period = turns_period(&best->seen, face);
        choice.quarters[face] = (uint8_t)((1 << period) - 1);
        narrower |= period < 4;
    }
    if (narrower)
        enter_layouts(rivals, &choice);
}

// Another start numbers the colours in its own way.
static void enter_start(Rivals *rivals, const Fit *fit)
{
    int shared[COLOUR_COUNT][COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(fit->seen.size); sticker++)
        shared[fit->seen.colour[sticker]][rivals->best->seen.colour[sticker]]++;
    uint8_t names[COLOUR_COUNT] = {0};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (uint8_t name = 0; name < COLOUR_COUNT; name++)
            if (shared[colour][name] > shared[colour][names[colour]])
                names[colour] = name;
    Rival rival = {fit->layout, fit->cube, fit->seen, fit->cost - rivals->best->cost, fit};
    cube_recolour(&rival.seen, names);
    enter(rivals, &rival);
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

void rivals_gather(Rivals *rivals, const Fits *fits)
{
    rivals->fits = fits;
    const Fit *best = rivals->best = fits->best;
    const StickerCosts upright = layout_upright_costs(&best->costs, best->layout);
    rivals->count = 0;
    rivals->close_margin = close_margin_of(best);
    rivals->limit = layout_cost(best->layout, best->seen.size) +
                    costs_of_cube(&best->costs, &best->seen) + rivals->close_margin;
    rivals->rests_on_order = false;
    assign_rivals(&upright, best->layout.scheme, rivals->close_margin, enter_neighbour, rivals);
    enter_other_layouts(rivals);
    enter_mistakes(rivals);
    for (int i = 0; i < rivals->fits->count; i++)
        enter_start(rivals, &rivals->fits->items[i]);
    qsort(rivals->items, (size_t)rivals->count, sizeof *rivals->items, by_margin);
}

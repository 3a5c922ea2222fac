// Alternates between the colour model and the legal cube that it likes best, from many starts.
#include "vision/fit/fits.h"

#include <math.h>
#include <string.h>

enum { STARTS_MAX = 56, AGREEING_STARTS = 5, ROUNDS_MIN = 3, ROUNDS_MAX = 12, LAYOUTS_TRIED = 3 };

// Cubes that are solved, or nearly, are met far more often than chance would have it. This much is
// granted to each face of one colour: enough to break a tie, and too little to outvote a sticker.
static const double PLAIN_FACE_BONUS = 3;

bool fit_is_plain(const Cube *cube, Face face)
{
    const size_t area = (size_t)cube->size * (size_t)cube->size;
    const uint8_t *colours = &cube->colour[face * area];
    return memcmp(colours, colours + 1, area - 1) == 0;
}

double fit_cost_of(const Fit *fit, Layout layout, const Cube *seen)
{
    double cost = turns_cost(layout.turns) + fit->model.own_cost;
    for (int sticker = 0; sticker < sticker_count(seen->size); sticker++)
        cost += fit->costs.cost[sticker][seen->colour[sticker]];
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        cost -= fit_is_plain(seen, face) ? PLAIN_FACE_BONUS : 0;
    return cost;
}

void fit_adopt(Fit *fit, const Evidence *evidence, Layout layout, const Cube *cube)
{
    const Cube before = fit->seen;
    fit->layout = layout;
    fit->cube = *cube;
    fit->seen = turns_as_seen(cube, layout.turns);
    model_fit(&fit->model, evidence, &fit->seen, before.size ? &before : NULL);
    model_costs(&fit->model, evidence, &fit->costs);
    fit->cost = fit_cost_of(fit, layout, &fit->seen);
}

// The layout that the fit has, if any, is the one to beat.
static Layout choose_cube(const Fit *fit, bool any_turns, Cube *cube)
{
    Layout best = fit->layout;
    double least = fit->cube.size ? layout_assign(&fit->costs, best, INFINITY, cube) : INFINITY;
    const LayoutChoice choice = layouts_choice(any_turns, LAYOUTS_TRIED, least - 1e-6);
    Layouts layouts;
    layouts_list(&fit->costs, &choice, &layouts);
    for (int i = 0; i < layouts.count && layouts.items[i].bound < least; i++) {
        const double cost = layout_assign(&fit->costs, layouts.items[i].layout, least, cube);
        best = cost < least ? layouts.items[i].layout : best;
        least = fmin(least, cost);
    }
    return best;
}

static const Fit *find_known(const Fits *fits, Layout layout, const Cube *cube)
{
    const Cube seen = turns_as_seen(cube, layout.turns);
    for (const Fit *fit = fits->items; fit < fits->items + fits->count; fit++)
        if (cube_equals_up_to_colours(&fit->cube, cube) && cube_equals_up_to_colours(&fit->seen, &seen) &&
            turns_cost(fit->layout.turns) <= turns_cost(layout.turns))
            return fit;
    return NULL;
}

// Works on the first free fit. Returns it, or the known one that it has run into.
static const Fit *settle(Fits *fits, bool any_turns)
{
    Fit *fit = &fits->items[fits->count];
    for (int round = 0; round < ROUNDS_MAX; round++) {
        Cube cube = {0};
        const Layout layout = choose_cube(fit, any_turns, &cube);
        const Fit *known = find_known(fits, layout, &cube);
        if (known)
            return known;
        if (round >= ROUNDS_MIN && memcmp(cube.colour, fit->cube.colour, sizeof cube.colour) == 0)
            break;
        fit_adopt(fit, &fits->evidence, layout, &cube);
    }
    fits->count++;
    fits->best = !fits->best || fit->cost < fits->best->cost ? fit : fits->best;
    return fit;
}

static void try_starts(Fits *fits, bool any_turns, Random *random)
{
    int arrivals[FITS_MAX] = {0};
    for (int start = 0; start < STARTS_MAX; start++) {
        Fit *fit = &fits->items[fits->count];
        fit->cube = fit->seen = (Cube){0};
        model_guess(&fit->model, &fits->evidence, random);
        model_costs(&fit->model, &fits->evidence, &fit->costs);
        arrivals[settle(fits, any_turns) - fits->items]++;
        if (arrivals[fits->best - fits->items] >= AGREEING_STARTS)
            break;
    }
}

void fits_search(Fits *fits, const Readings *readings, bool any_turns)
{
    Random random = {.state = 1};
    evidence_init(&fits->evidence, readings);
    fits->any_turns = any_turns;
    // Free turns give a start many more ways to go astray, so upright faces get starts of their
    // own.
    try_starts(fits, false, &random);
    if (any_turns)
        try_starts(fits, true, &random);
}

bool fits_add(Fits *fits, const Fit *start)
{
    if (fits->count == FITS_MAX)
        return false;
    fits->items[fits->count] = *start;
    settle(fits, fits->any_turns);
    return true;
}

// Alternates between the colour model and the legal cube that it likes best, from many starts.
#include "vision/fit/fits.h"

#include "common/base/cancel.h"

#include <math.h>
#include <string.h>

enum { STARTS_MAX = 56, AGREEING_STARTS = 5, ROUNDS_MIN = 3, ROUNDS_MAX = 12, LAYOUTS_TRIED = 3 };
enum { MISTAKE_STARTS = 16 };

_Static_assert(3 * STARTS_MAX <= FITS_MAX, "every start must have room for its fits");

// Cubes that are solved, or nearly, are met far more often than chance would have it. This much is
// granted to each face of one colour: enough to break a tie, and too little to outvote a sticker.
static const double PLAIN_FACE_BONUS = 3;
// A mistake gets a fit of its own if it explains this share of a start's misfit, before its own
// cost. A poor start fits every cube ill, and some mistake always helps it a little.
static const double LEAST_MISFIT_EXPLAINED = 0.5;
static const double USUAL_MISTAKE_COST = 7;

bool fit_is_plain(const Cube *cube, Face face)
{
    const size_t area = (size_t)cube->size * (size_t)cube->size;
    const uint8_t *colours = &cube->colour[face * area];
    return memcmp(colours, colours + 1, area - 1) == 0;
}

double fit_cost_of(const Fit *fit, Layout layout, const Cube *seen)
{
    double cost =
        layout_cost(layout, seen->size) + fit->model.own_cost + costs_of_cube(&fit->costs, seen);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        cost -= fit_is_plain(seen, face) ? PLAIN_FACE_BONUS : 0;
    return cost;
}

void fit_adopt(Fit *fit, const Evidence *evidence, Layout layout, const Cube *cube)
{
    const Cube before = fit->seen;
    fit->layout = layout;
    fit->cube = *cube;
    fit->seen = layout_as_seen(cube, layout);
    model_fit(&fit->model, evidence, &fit->seen, before.size ? &before : NULL);
    model_costs(&fit->model, evidence, &fit->costs);
    fit->cost = fit_cost_of(fit, layout, &fit->seen);
}

// The cheapest cube so far under one model.
typedef struct {
    Layout layout;
    Cube cube;
    double cost;
} Choice;

static void try_layout(const Fit *fit, Layout layout, Choice *choice)
{
    const double cost = layout_assign(&fit->costs, layout, choice->cost, &choice->cube);
    if (cost < choice->cost) {
        choice->layout = layout;
        choice->cost = cost;
    }
}

// The layout that the fit has, if any, is the one to beat. Only a fit without a mistake looks for
// another.
static Choice choose_cube(const Fit *fit, bool any_turns)
{
    Choice choice = {.cost = INFINITY};
    if (fit->cube.size)
        try_layout(fit, fit->layout, &choice);
    if (choice.layout.mistake.kind != MISTAKE_NONE)
        return choice;
    const LayoutChoice wanted = layouts_choice(any_turns, LAYOUTS_TRIED, choice.cost - 1e-6);
    Layouts layouts;
    layouts_list(&fit->costs, &wanted, &layouts);
    for (int i = 0; i < layouts.count && layouts.items[i].bound < choice.cost; i++)
        try_layout(fit, layouts.items[i].layout, &choice);
    return choice;
}

static const Fit *find_known(const Fits *fits, const Choice *choice)
{
    const Cube seen = layout_as_seen(&choice->cube, choice->layout);
    for (const Fit *fit = fits->items; fit < fits->items + fits->count; fit++)
        if (fit->layout.mistake.kind == choice->layout.mistake.kind &&
            cube_equals_up_to_colours(&fit->cube, &choice->cube) &&
            cube_equals_up_to_colours(&fit->seen, &seen) &&
            layout_cost(fit->layout, seen.size) <= layout_cost(choice->layout, seen.size))
            return fit;
    return NULL;
}

// Goes on from a start and its first choice. Returns the new fit, or the known one that it has run
// into. There must be room for it.
static const Fit *settle(Fits *fits, const Fit *start, Choice choice, bool any_turns)
{
    Fit *fit = &fits->items[fits->count];
    *fit = *start;
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const Fit *known = find_known(fits, &choice);
        if (known)
            return known;
        if (round >= ROUNDS_MIN &&
            memcmp(choice.cube.colour, fit->cube.colour, sizeof choice.cube.colour) == 0)
            break;
        fit_adopt(fit, &fits->evidence, choice.layout, &choice.cube);
        choice = choose_cube(fit, any_turns);
    }
    fits->count++;
    if (fit->layout.mistake.kind == MISTAKE_NONE && (!fits->best || fit->cost < fits->best->cost))
        fits->best = fit;
    return fit;
}

static void keep_cheapest(MistakeSearch *search, Layout layout, const Cube *cube, double cost)
{
    *(Choice *)search->context = (Choice){layout, *cube, cost};
    search->limit = cost;
}

// A model that is fitted to a legal cube bends to excuse it, and then hides the mistake. So a
// mistake is also looked for under each start's first model, which owes nothing to any cube.
static void try_mistakes(Fits *fits, const Fit *start, const Choice *legal)
{
    Choice choice = *legal;
    const double misfit = legal->cost - costs_least(&start->costs);
    const double limit =
        legal->cost - fmax(1e-6, LEAST_MISFIT_EXPLAINED * misfit - USUAL_MISTAKE_COST);
    MistakeSearch search = {&start->costs, limit, keep_cheapest, &choice, false};
    mistakes_search_assembly(&search, legal->layout);
    mistakes_search_near(&search, legal->layout, &legal->cube);
    mistakes_search_faces(&search, fits->capture);
    if (choice.layout.mistake.kind != MISTAKE_NONE)
        settle(fits, start, choice, false);
}

static void try_starts(Fits *fits, bool any_turns, Random *random)
{
    int arrivals[FITS_MAX] = {0};
    for (int starts = 0; starts < STARTS_MAX; starts++) {
        Fit start = {0};
        model_guess(&start.model, &fits->evidence, random);
        model_costs(&start.model, &fits->evidence, &start.costs);
        const Choice choice = choose_cube(&start, any_turns);
        arrivals[settle(fits, &start, choice, any_turns) - fits->items]++;
        if (!any_turns && starts < MISTAKE_STARTS)
            try_mistakes(fits, &start, &choice);
        if (arrivals[fits->best - fits->items] >= AGREEING_STARTS || !cancel_check(NULL))
            break;
    }
}

void fits_search(Fits *fits, const Readings *readings, Capture capture)
{
    Random random = {.state = 1};
    evidence_init(&fits->evidence, readings);
    fits->capture = capture;
    // Free turns give a start many more ways to go astray, so upright faces get starts of their
    // own.
    try_starts(fits, false, &random);
    if (capture == CAPTURE_PHOTOS)
        try_starts(fits, true, &random);
}

bool fits_add(Fits *fits, const Fit *start)
{
    if (fits->count == FITS_MAX)
        return false;
    const bool any_turns = fits->capture == CAPTURE_PHOTOS;
    settle(fits, start, choose_cube(start, any_turns), any_turns);
    return true;
}

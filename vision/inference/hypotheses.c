// Searches for the most probable hypothesis by hard expectation-maximisation, with random restarts.
//
// From a k-means guess, it alternates two steps: find the cheapest legal cube under the colour
// model, and fit the model to that cube. Each step improves one with the other held fixed, so they
// settle at a local optimum. New starts are tried until several have reached the best one.
#include "vision/inference/hypotheses.h"

#include "common/base/cancel.h"
#include "vision/colour/fit/balanced.h"
#include "vision/colour/fit/kmeans.h"
#include "vision/colour/fit/model_fit.h"
#include "vision/colour/likelihood.h"

#include <math.h>
#include <string.h>

enum { STARTS_MAX = 56, AGREEING_STARTS = 5, MISTAKE_STARTS = 16, UNNAMED_STARTS = 8 };
enum { ROUNDS_MIN = 3, ROUNDS_MAX = 12, MAPPINGS_TRIED = 3 };

_Static_assert(3 * STARTS_MAX <= HYPOTHESES_MAX, "every start must have room for its results");

// A prior: cubes that are solved, or nearly, are met far more often than by chance. Each face of
// one colour costs this much less, which is enough to break a tie and too little to outweigh a
// sticker.
static const double PLAIN_FACE_BONUS = 3;
// A mistake gets a hypothesis of its own if it explains this share of a start's misfit, before its
// prior cost. A poor start fits every cube badly, and some mistake always helps it a little.
static const double LEAST_MISFIT_EXPLAINED = 0.5;
static const double USUAL_MISTAKE_COST = 7;
// A start whose colours alone cost this much more than the best cube so far cannot come close.
static const double HOPELESS_START_MARGIN = 15;

bool hypothesis_face_is_plain(const Cube *cube, Face face)
{
    const size_t area = (size_t)cube->size * (size_t)cube->size;
    const uint8_t *colours = &cube->colour[face * area];
    return memcmp(colours, colours + 1, area - 1) == 0;
}

bool hypothesis_has_cube(const Hypothesis *hypothesis, const Cube *cube)
{
    const int holds = hypothesis->mapping.turns.order ? ROTATION_COUNT : 1;
    for (int rotation = 0; rotation < holds; rotation++) {
        Cube held = *cube;
        cube_rotate(&held, (Symmetry)rotation);
        if (cube_equals_up_to_colours(&held, &hypothesis->cube))
            return true;
    }
    return false;
}

double hypothesis_cost_of(const Hypothesis *hypothesis, StickerMapping mapping, const Cube *seen)
{
    double cost = mapping_cost(mapping, seen->size) + hypothesis->model.own_cost +
                  costs_of_cube(&hypothesis->costs, seen);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        cost -= hypothesis_face_is_plain(seen, face) ? PLAIN_FACE_BONUS : 0;
    return cost;
}

void hypothesis_refit(Hypothesis *hypothesis, const PreparedReadings *prepared,
                      StickerMapping mapping, const Cube *cube)
{
    const Cube before = hypothesis->seen;
    hypothesis->mapping = mapping;
    hypothesis->cube = *cube;
    hypothesis->seen = mapping_as_seen(cube, mapping);
    model_fit(&hypothesis->model, prepared, &hypothesis->seen, before.size ? &before : NULL);
    likelihood_costs(&hypothesis->model, prepared, &hypothesis->costs);
    hypothesis->cost = hypothesis_cost_of(hypothesis, mapping, &hypothesis->seen);
}

// The cheapest cube so far under one model.
typedef struct {
    StickerMapping mapping;
    Cube cube;
    double cost;
} CheapestCube;

static void try_mapping(const Hypothesis *hypothesis, StickerMapping mapping, CheapestCube *choice)
{
    const double cost = mapping_assign(&hypothesis->costs, mapping, choice->cost, &choice->cube);
    if (cost < choice->cost) {
        choice->mapping = mapping;
        choice->cost = cost;
    }
}

// Returns the cheapest cube under the hypothesis's model. Its present mapping, if any, is the one
// to beat. Only a hypothesis without a mistake looks for another mapping.
static CheapestCube choose_cube(const Hypothesis *hypothesis, CaptureMethod capture)
{
    CheapestCube choice = {.cost = INFINITY};
    if (hypothesis->cube.size)
        try_mapping(hypothesis, hypothesis->mapping, &choice);
    if (choice.mapping.mistake.kind != MISTAKE_NONE)
        return choice;
    const int most = mappings_worth_trying(capture, hypothesis->costs.size, MAPPINGS_TRIED);
    const MappingQuery query = mappings_query(capture, most, choice.cost - 1e-6);
    MappingList mappings;
    mappings_list(&hypothesis->costs, &query, &mappings);
    for (int i = 0; i < mappings.count && mappings.items[i].bound < choice.cost; i++)
        try_mapping(hypothesis, mappings.items[i].mapping, &choice);
    return choice;
}

static const Hypothesis *find_known(const Hypotheses *hypotheses, const CheapestCube *choice)
{
    const Cube seen = mapping_as_seen(&choice->cube, choice->mapping);
    for (const Hypothesis *hypothesis = hypotheses->items;
         hypothesis < hypotheses->items + hypotheses->count; hypothesis++)
        if (hypothesis->mapping.mistake.kind == choice->mapping.mistake.kind &&
            cube_equals_up_to_colours(&hypothesis->cube, &choice->cube) &&
            cube_equals_up_to_colours(&hypothesis->seen, &seen) &&
            mapping_cost(hypothesis->mapping, seen.size) <=
                mapping_cost(choice->mapping, seen.size))
            return hypothesis;
    return NULL;
}

// Alternates the two steps from a start and its first choice of cube. Returns the new hypothesis,
// or the known one that it has reached. There must be room for a new one.
static const Hypothesis *converge(Hypotheses *hypotheses, const Hypothesis *start,
                                  CheapestCube choice, CaptureMethod capture)
{
    Hypothesis *hypothesis = &hypotheses->items[hypotheses->count];
    *hypothesis = *start;
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const Hypothesis *known = find_known(hypotheses, &choice);
        if (known)
            return known;
        if (round >= ROUNDS_MIN &&
            memcmp(choice.cube.colour, hypothesis->cube.colour, sizeof choice.cube.colour) == 0)
            break;
        hypothesis_refit(hypothesis, &hypotheses->prepared, choice.mapping, &choice.cube);
        choice = choose_cube(hypothesis, capture);
    }
    hypotheses->count++;
    if (hypothesis->mapping.mistake.kind == MISTAKE_NONE &&
        (!hypotheses->best || hypothesis->cost < hypotheses->best->cost))
        hypotheses->best = hypothesis;
    return hypothesis;
}

static void keep_cheapest(MistakeSearch *search, StickerMapping mapping, const Cube *cube,
                          double cost)
{
    *(CheapestCube *)search->context = (CheapestCube){mapping, *cube, cost};
    search->limit = cost;
}

// A model that is fitted to a legal cube adapts to it, and then hides the mistake. So mistakes are
// also looked for under each start's first model, which was fitted to no cube.
static void try_mistakes(Hypotheses *hypotheses, const Hypothesis *start, const CheapestCube *legal)
{
    CheapestCube choice = *legal;
    const double misfit = legal->cost - costs_least(&start->costs);
    const double limit =
        legal->cost - fmax(1e-6, LEAST_MISFIT_EXPLAINED * misfit - USUAL_MISTAKE_COST);
    MistakeSearch search = {
        .costs = &start->costs, .limit = limit, .found = keep_cheapest, .context = &choice};
    mistakes_search_assembly(&search, legal->mapping);
    mistakes_search_near(&search, legal->mapping, &legal->cube);
    mistakes_search_faces(&search, hypotheses->capture);
    if (choice.mapping.mistake.kind != MISTAKE_NONE)
        converge(hypotheses, start, choice, hypotheses->capture);
}

static void try_starts(Hypotheses *hypotheses, CaptureMethod capture, Random *random)
{
    int times_reached[HYPOTHESES_MAX] = {0};
    for (int starts = 0; starts < STARTS_MAX; starts++) {
        Hypothesis start = {0};
        kmeans_guess_model(&start.model, &hypotheses->prepared, random);
        likelihood_costs(&start.model, &hypotheses->prepared, &start.costs);
        const CheapestCube choice = choose_cube(&start, capture);
        times_reached[converge(hypotheses, &start, choice, capture) - hypotheses->items]++;
        if (capture != CAPTURE_PHOTOS && starts < MISTAKE_STARTS)
            try_mistakes(hypotheses, &start, &choice);
        if (times_reached[hypotheses->best - hypotheses->items] >= AGREEING_STARTS ||
            !cancel_check(NULL))
            break;
    }
}

// Keeps the start among the cheapest, unless it groups the stickers as a cheaper one does.
static void keep_start(Hypothesis kept[UNNAMED_STARTS], const Hypothesis *start)
{
    int place = 0;
    while (place < UNNAMED_STARTS - 1 && kept[place].seen.size &&
           !cube_equals_up_to_colours(&kept[place].seen, &start->seen))
        place++;
    if (kept[place].seen.size && kept[place].cost <= start->cost)
        return;
    for (; place > 0 && kept[place - 1].cost > start->cost; place--)
        kept[place] = kept[place - 1];
    kept[place] = *start;
}

// Pictures without names can be arranged in so many ways that the search for a cube is slow, and
// that some cube fits even a poor start. So the starts are first improved and compared by their
// colours alone.
static void try_unnamed_starts(Hypotheses *hypotheses, Random *random)
{
    Hypothesis kept[UNNAMED_STARTS] = {0};
    for (int starts = 0; starts < STARTS_MAX; starts++) {
        Hypothesis start = {.mapping.turns.order = 1};
        kmeans_guess_model(&start.model, &hypotheses->prepared, random);
        balanced_fit(&start.model, &hypotheses->prepared, &start.seen, &start.costs);
        start.cost = hypothesis_cost_of(&start, start.mapping, &start.seen);
        keep_start(kept, &start);
    }
    for (const Hypothesis *start = kept; start < kept + UNNAMED_STARTS && start->seen.size;
         start++) {
        if (hypotheses->best &&
            (start->cost > hypotheses->best->cost + HOPELESS_START_MARGIN || !cancel_check(NULL)))
            break;
        const CheapestCube choice = choose_cube(start, CAPTURE_UNNAMED);
        converge(hypotheses, start, choice, CAPTURE_UNNAMED);
        if (start == kept)
            try_mistakes(hypotheses, start, &choice);
    }
}

// A cube with a mistake may lead only because its start has sorted the colours better than any
// other. So its model is also tried with legal cubes.
static void try_model_of_leader(Hypotheses *hypotheses)
{
    const Hypothesis *leader = hypotheses->best;
    for (int i = 0; i < hypotheses->count; i++)
        leader = hypotheses->items[i].cost < leader->cost ? &hypotheses->items[i] : leader;
    if (leader != hypotheses->best)
        hypotheses_add(hypotheses, &(Hypothesis){.model = leader->model, .costs = leader->costs});
}

void hypotheses_search(Hypotheses *hypotheses, const Readings *readings, CaptureMethod capture)
{
    Random random = {.state = 1};
    prepared_readings_init(&hypotheses->prepared, readings);
    hypotheses->capture = capture;
    // Free turns give a start many more ways to go astray, so upright faces get starts of their
    // own.
    if (capture == CAPTURE_PHOTOS)
        try_starts(hypotheses, CAPTURE_UPRIGHT, &random);
    if (capture == CAPTURE_UNNAMED)
        try_unnamed_starts(hypotheses, &random);
    else
        try_starts(hypotheses, capture, &random);
    try_model_of_leader(hypotheses);
}

bool hypotheses_add(Hypotheses *hypotheses, const Hypothesis *start)
{
    if (hypotheses->count == HYPOTHESES_MAX)
        return false;
    converge(hypotheses, start, choose_cube(start, hypotheses->capture), hypotheses->capture);
    return true;
}

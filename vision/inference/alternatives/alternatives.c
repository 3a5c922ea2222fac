// Gathers alternatives from four places: the next best cube for each slot, other mappings,
// mistakes, and the other starts of the search. All but the last use the best hypothesis's colour
// model.
#include "vision/inference/alternatives/alternatives.h"

#include <math.h>
#include <stdlib.h>

enum { MISBUILT_MAPPINGS = 8 }; // so many of the likeliest mappings are tried with a misbuilt cube

// Margins are natural logs of odds. A model favours the cube that it was fitted to, the more so the
// fewer stickers there are. An alternative whose margin is above this number, divided by the number
// of stickers, cannot catch up by refitting.
static const double CLOSE_MARGIN_STICKERS = 2000;
static const double USUAL_WORST_MISFIT = 10;

static Alternative alternative_of(const Alternatives *alternatives, StickerMapping mapping,
                                  const Cube *cube)
{
    const Hypothesis *best = alternatives->best;
    Alternative alternative = {
        .mapping = mapping, .cube = *cube, .seen = mapping_as_seen(cube, mapping)};
    alternative.margin = hypothesis_cost_of(best, mapping, &alternative.seen) - best->cost;
    return alternative;
}

bool alternative_has_mistake(const Alternative *alternative)
{
    return alternative->mapping.mistake.kind != MISTAKE_NONE;
}

// A misbuilt cube is identified by `seen`. Its `cube` is only one of the ways to repair it.
static bool is_misbuilt(const Alternative *alternative)
{
    return alternative_has_mistake(alternative) &&
           !mistake_is_of_faces(alternative->mapping.mistake);
}

static bool is_same_alternative(const Alternative *one, const Alternative *other)
{
    if (is_misbuilt(one) || is_misbuilt(other))
        return one->mapping.mistake.kind == other->mapping.mistake.kind &&
               cube_equals_up_to_colours(&one->seen, &other->seen);
    return alternative_has_mistake(one) == alternative_has_mistake(other) &&
           cube_equals_up_to_colours(&one->cube, &other->cube);
}

static bool gives_best_cube(const Alternatives *alternatives, const Alternative *alternative)
{
    return !is_misbuilt(alternative) && hypothesis_has_cube(alternatives->best, &alternative->cube);
}

// If a plain picture repeats another, the face that is missing is plain too: no other face has any
// of its colour.
bool alternative_is_harmless(const Alternatives *alternatives, const Alternative *alternative)
{
    const Mistake mistake = alternative->mapping.mistake;
    const Cube *seen = &alternatives->best->seen;
    return gives_best_cube(alternatives, alternative) ||
           (mistake.kind == MISTAKE_REPEATED_FACE &&
            hypothesis_face_is_plain(seen, (Face)mistake.one) &&
            hypothesis_face_is_plain(seen, (Face)mistake.other));
}

bool alternative_sees_same_colours(const Alternatives *alternatives, const Alternative *alternative)
{
    for (int sticker = 0; sticker < sticker_count(alternative->seen.size); sticker++)
        if (alternatives->hypotheses->prepared.reading_count[sticker] &&
            alternative->seen.colour[sticker] != alternatives->best->seen.colour[sticker])
            return false;
    return true;
}

// Adds an alternative if it is close. Each cube is listed once, with its lowest margin.
static void add(Alternatives *alternatives, const Alternative *alternative)
{
    const Hypothesis *best = alternatives->best;
    if (alternative->margin >= alternatives->close_margin ||
        (!alternative_has_mistake(alternative) && gives_best_cube(alternatives, alternative)))
        return;
    // No better picture could rule out a mistake that changes no colour. Upright pictures that
    // show a legal cube are then taken as they are, or some cubes could never be scanned.
    if (alternative_has_mistake(alternative) && turns_are_upright(best->mapping.turns) &&
        alternative_sees_same_colours(alternatives, alternative)) {
        const MistakeKind kind = alternative->mapping.mistake.kind;
        alternatives->rests_on_order |=
            !gives_best_cube(alternatives, alternative) &&
            (kind == MISTAKE_SWAPPED_FACES || kind == MISTAKE_MIRRORED_FACE);
        return;
    }
    Alternative *known = alternatives->items;
    while (known < alternatives->items + alternatives->count &&
           !is_same_alternative(known, alternative))
        known++;
    if (known == alternatives->items + ALTERNATIVES_MAX) {
        // With no room, the least likely gives way.
        known = alternatives->items;
        for (Alternative *each = known; each < alternatives->items + ALTERNATIVES_MAX; each++)
            known = each->margin > known->margin ? each : known;
    }
    if (known == alternatives->items + alternatives->count)
        alternatives->items[alternatives->count++] = *alternative;
    else if (alternative->margin < known->margin)
        *known = *alternative;
}

static void add_cube(Alternatives *alternatives, StickerMapping mapping, const Cube *cube)
{
    const Alternative alternative = alternative_of(alternatives, mapping, cube);
    add(alternatives, &alternative);
}

static void add_neighbour(void *context, const Cube *cube)
{
    Alternatives *alternatives = context;
    add_cube(alternatives, alternatives->best->mapping, cube);
}

static void add_mistaken(MistakeSearch *search, StickerMapping mapping, const Cube *cube,
                         double cost)
{
    (void)cost;
    add_cube(search->context, mapping, cube);
}

// A mistake that the best model hides better than this is left to the other starts to find.
static double mistake_limit(const Alternatives *alternatives)
{
    return alternatives->limit - alternatives->close_margin / 2;
}

static void add_mistakes(Alternatives *alternatives)
{
    const Hypothesis *best = alternatives->best;
    MistakeSearch search = {.costs = &best->costs,
                            .limit = mistake_limit(alternatives),
                            .found = add_mistaken,
                            .context = alternatives,
                            .is_thorough = true};
    mistakes_search_assembly(&search, best->mapping);
    mistakes_search_near(&search, best->mapping, &best->cube);
    mistakes_search_faces(&search, alternatives->hypotheses->capture);
}

static void add_mappings(Alternatives *alternatives, const MappingQuery *query)
{
    const StickerCosts *costs = &alternatives->best->costs;
    MistakeSearch search = {.costs = costs,
                            .limit = mistake_limit(alternatives),
                            .found = add_mistaken,
                            .context = alternatives};
    const int misbuilt =
        mappings_worth_trying(alternatives->hypotheses->capture, costs->size, MISBUILT_MAPPINGS);
    MappingList mappings;
    mappings_list(costs, query, &mappings);
    for (int i = 0; i < mappings.count; i++) {
        const StickerMapping mapping = mappings.items[i].mapping;
        Cube cube;
        if (mapping_assign(costs, mapping, alternatives->limit, &cube) < alternatives->limit)
            add_cube(alternatives, mapping, &cube);
        if (i < misbuilt)
            mistakes_search_assembly(&search, mapping);
    }
}

static void add_other_mappings(Alternatives *alternatives)
{
    const Hypothesis *best = alternatives->best;
    const CaptureMethod capture = alternatives->hypotheses->capture;
    MappingQuery query = mappings_query(capture, MAPPINGS_MAX, alternatives->limit);
    add_mappings(alternatives, &query);
    // Turns that change nothing, as of a face in one colour, may have crowded out those that do.
    bool narrower = false;
    for (Face face = FACE_U; capture >= CAPTURE_PHOTOS && face < FACE_COUNT; face++) {
        const int period = turns_period(&best->seen, face);
        query.quarters[face] = (uint8_t)((1 << period) - 1);
        narrower |= period < 4;
    }
    if (narrower)
        add_mappings(alternatives, &query);
}

// Adds the result of another start, whose colours must first be renumbered as the best one's are.
static void add_start(Alternatives *alternatives, const Hypothesis *hypothesis)
{
    int shared[COLOUR_COUNT][COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(hypothesis->seen.size); sticker++)
        shared[hypothesis->seen.colour[sticker]][alternatives->best->seen.colour[sticker]]++;
    uint8_t names[COLOUR_COUNT] = {0};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (uint8_t name = 0; name < COLOUR_COUNT; name++)
            if (shared[colour][name] > shared[colour][names[colour]])
                names[colour] = name;
    Alternative alternative = {.mapping = hypothesis->mapping,
                               .cube = hypothesis->cube,
                               .seen = hypothesis->seen,
                               .margin = hypothesis->cost - alternatives->best->cost,
                               .hypothesis = hypothesis};
    cube_recolour(&alternative.seen, names);
    add(alternatives, &alternative);
}

static int by_margin(const void *one, const void *other)
{
    const double difference =
        ((const Alternative *)one)->margin - ((const Alternative *)other)->margin;
    return (difference > 0) - (difference < 0);
}

// A sticker that fits no colour is a sign that the model is off, and that refitting may gain more.
static double close_margin_of(const Hypothesis *best)
{
    const int count = sticker_count(best->seen.size);
    double worst = 0;
    for (int sticker = 0; sticker < count; sticker++) {
        const int colour = best->seen.colour[sticker];
        worst = fmax(worst, best->costs.cost[sticker][colour] - best->model.log_spread[colour]);
    }
    return CLOSE_MARGIN_STICKERS / count + 3 * fmax(0, worst - USUAL_WORST_MISFIT);
}

void alternatives_gather(Alternatives *alternatives, const Hypotheses *hypotheses)
{
    alternatives->hypotheses = hypotheses;
    const Hypothesis *best = alternatives->best = hypotheses->best;
    const StickerCosts upright = mapping_upright_costs(&best->costs, best->mapping);
    alternatives->count = 0;
    alternatives->close_margin = close_margin_of(best);
    alternatives->limit = mapping_cost(best->mapping, best->seen.size) +
                          costs_of_cube(&best->costs, &best->seen) + alternatives->close_margin;
    alternatives->rests_on_order = false;
    assign_alternatives(&upright, best->mapping.scheme, alternatives->close_margin, add_neighbour,
                        alternatives);
    add_other_mappings(alternatives);
    add_mistakes(alternatives);
    for (int i = 0; i < alternatives->hypotheses->count; i++)
        add_start(alternatives, &alternatives->hypotheses->items[i]);
    qsort(alternatives->items, (size_t)alternatives->count, sizeof *alternatives->items, by_margin);
}

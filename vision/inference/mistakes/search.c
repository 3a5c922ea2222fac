// Weighs mistakes as competing hypotheses, by Bayes' rule.
//
// Without this, the readings of a misbuilt cube would be forced into the nearest legal cube, which
// is a wrong answer. For each mistake that is worth trying, the sticker costs are moved back to
// where they would be without it, and the cheapest legal cube is assigned. Its cost then gets the
// mistake's prior added. So a mistake wins only if it explains the readings better by more than it
// is rare.
#include "vision/inference/mistakes/search.h"

#include "common/base/cancel.h"
#include "common/puzzle/pieces.h"

#include <math.h>
#include <stddef.h>

enum { MAPPINGS_TRIED = 2 };

// For the runners-up under one mistake.
typedef struct {
    MistakeSearch *search;
    StickerMapping mapping;
} RunnersUp;

static void offer_cube(MistakeSearch *search, StickerMapping mapping, const Cube *cube)
{
    const Cube seen = mapping_as_seen(cube, mapping);
    const double cost = mapping_cost(mapping, cube->size) + costs_of_cube(search->costs, &seen);
    if (cost < search->limit)
        search->found(search, mapping, cube, cost);
}

static void offer_runner_up(void *context, const Cube *cube)
{
    const RunnersUp *runners_up = context;
    offer_cube(runners_up->search, runners_up->mapping, cube);
}

// Returns the cost of the mapping's cheapest cube, or infinity if it is not under the limit.
static double try_mapping(MistakeSearch *search, StickerMapping mapping)
{
    Cube cube;
    const double cost = mapping_assign(search->costs, mapping, search->limit, &cube);
    if (cost < search->limit)
        search->found(search, mapping, &cube, cost);
    return cost;
}

static void try_assembly(MistakeSearch *search, StickerMapping mapping, Mistake mistake,
                         unsigned orbits)
{
    mapping.mistake = mistake;
    if (costs_least(search->costs) + mapping_cost(mapping, search->costs->size) >= search->limit)
        return;
    const double cost = try_mapping(search, mapping);
    if (!search->is_thorough || cost >= search->limit)
        return;
    const StickerCosts upright = mapping_upright_costs(search->costs, mapping);
    assign_alternatives_among(&upright, mapping.scheme, orbits, search->limit - cost,
                              offer_runner_up, &(RunnersUp){search, mapping});
}

// Any cube whose twists or parity are wrong is a legal cube with the mistake in the first slots.
void mistakes_search_assembly(MistakeSearch *search, StickerMapping mapping)
{
    const unsigned corners = 1U << ORBIT_CORNERS;
    const unsigned edges = 1U << ORBIT_EDGES;
    for (int twist = 1; twist < 3; twist++)
        try_assembly(search, mapping, (Mistake){MISTAKE_TWISTED_CORNER, .other = twist}, corners);
    if (!orbit_of(search->costs->size, ORBIT_EDGES)->slots)
        return;
    try_assembly(search, mapping, (Mistake){.kind = MISTAKE_FLIPPED_EDGE}, edges);
    try_assembly(search, mapping, (Mistake){MISTAKE_SWAPPED_PIECES, .other = 1}, corners | edges);
}

// A legal cube, and how it fits. Stickers are numbered as on the cube.
typedef struct {
    MistakeSearch *search;
    StickerMapping mapping;
    const Cube *cube;
    StickerCosts upright;
    uint8_t likeliest[STICKERS_MAX]; // the cube's own colour, unless another is cheaper
} Neighbourhood;

static bool is_overruled(const Neighbourhood *near, int sticker)
{
    return near->likeliest[sticker] != near->cube->colour[sticker];
}

// Away from overruled stickers no cube is cheaper than the legal one, so that one is kept.
static void try_flipped_wings(Neighbourhood *near)
{
    const Orbit *wings = orbit_of(near->cube->size, ORBIT_WINGS);
    for (int slot = 0; slot < wings->slots; slot++) {
        near->mapping.mistake = (Mistake){MISTAKE_FLIPPED_WING, .one = slot};
        if (is_overruled(near, wings->sticker[slot][0]) ||
            is_overruled(near, wings->sticker[slot][1]))
            try_mapping(near->search, near->mapping);
        if (near->search->is_thorough)
            offer_cube(near->search, near->mapping, near->cube);
    }
}

static void try_swapped_stickers(Neighbourhood *near)
{
    const uint8_t *colours = near->cube->colour;
    for (int other = 0; other < sticker_count(near->cube->size); other++)
        for (int one = 0; is_overruled(near, other) && one < other; one++)
            if (near->likeliest[one] == colours[other] && near->likeliest[other] == colours[one]) {
                near->mapping.mistake =
                    (Mistake){MISTAKE_SWAPPED_STICKERS, .one = one, .other = other};
                offer_cube(near->search, near->mapping, near->cube);
            }
}

void mistakes_search_near(MistakeSearch *search, StickerMapping mapping, const Cube *cube)
{
    Neighbourhood near = {.search = search,
                          .mapping = mapping,
                          .cube = cube,
                          .upright = mapping_upright_costs(search->costs, mapping)};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++) {
        const double *costs = near.upright.cost[sticker];
        near.likeliest[sticker] = cube->colour[sticker];
        for (uint8_t colour = 0; colour < COLOUR_COUNT; colour++)
            if (costs[colour] < costs[near.likeliest[sticker]])
                near.likeliest[sticker] = colour;
    }
    try_flipped_wings(&near);
    try_swapped_stickers(&near);
}

static void try_faces(MistakeSearch *search, Mistake mistake, CaptureMethod capture)
{
    const double own_cost = mistake_cost(mistake, search->costs->size);
    const StickerCosts corrected =
        mapping_upright_costs(search->costs, (StickerMapping){.mistake = mistake});
    if (costs_least(&corrected) + own_cost >= search->limit || !cancel_check(NULL))
        return;
    MappingQuery query = mappings_query(capture, MAPPINGS_TRIED, search->limit - own_cost);
    if (mistake.kind == MISTAKE_MIRRORED_FACE)
        query.most = mappings_worth_trying(capture, corrected.size, MAPPINGS_TRIED);
    if (mistake.kind == MISTAKE_REPEATED_FACE)
        query.quarters[mistake.other] = 1; // no picture shows that face
    MappingList mappings;
    mappings_list(&corrected, &query, &mappings);
    for (int i = 0; i < mappings.count && mappings.items[i].bound + own_cost < search->limit; i++) {
        StickerMapping mapping = mappings.items[i].mapping;
        mapping.mistake = mistake;
        if (mistake.kind != MISTAKE_TURNED_FACES || !turns_are_upright(mapping.turns))
            try_mapping(search, mapping);
    }
}

// Two mistakes at once are unlikely enough to be left to a thorough search.
void mistakes_search_faces(MistakeSearch *search, CaptureMethod capture)
{
    if (capture == CAPTURE_ROBOT || costs_least(search->costs) >= search->limit)
        return;
    const CaptureMethod tried =
        capture == CAPTURE_PHOTOS && !search->is_thorough ? CAPTURE_UPRIGHT : capture;
    for (int one = 0; one < FACE_COUNT; one++) {
        try_faces(search, (Mistake){MISTAKE_MIRRORED_FACE, .one = one}, tried);
        for (int quarters = 1; capture == CAPTURE_UPRIGHT && quarters < 4; quarters++)
            try_faces(search, (Mistake){MISTAKE_TURNED_FACE, .one = one, .quarters = quarters},
                      tried);
        for (int other = 0; other < FACE_COUNT; other++) {
            if (one < other && capture != CAPTURE_UNNAMED)
                try_faces(search, (Mistake){MISTAKE_SWAPPED_FACES, .one = one, .other = other},
                          tried);
            // Without names, it makes no difference which of two pictures repeats the other.
            const bool may_repeat = capture == CAPTURE_UNNAMED ? one < other : one != other;
            for (int quarters = 0; may_repeat && quarters < (tried >= CAPTURE_PHOTOS ? 4 : 1);
                 quarters++)
                try_faces(search,
                          (Mistake){MISTAKE_REPEATED_FACE, .one = one, .other = other,
                                    .quarters = quarters},
                          tried);
        }
    }
    if (capture == CAPTURE_UPRIGHT && search->is_thorough)
        try_faces(search, (Mistake){.kind = MISTAKE_TURNED_FACES}, CAPTURE_PHOTOS);
}

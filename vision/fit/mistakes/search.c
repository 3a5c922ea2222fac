// Goes through the mistakes that are worth trying, and assigns a cube under each.
#include "vision/fit/mistakes/search.h"

#include "common/base/cancel.h"
#include "common/puzzle/pieces.h"

#include <math.h>
#include <stddef.h>

enum { LAYOUTS_TRIED = 2 };

// For the runners-up under one mistake.
typedef struct {
    MistakeSearch *search;
    Layout layout;
} RunnersUp;

static void offer_cube(MistakeSearch *search, Layout layout, const Cube *cube)
{
    const Cube seen = layout_as_seen(cube, layout);
    const double cost = layout_cost(layout, cube->size) + costs_of_cube(search->costs, &seen);
    if (cost < search->limit)
        search->found(search, layout, cube, cost);
}

static void offer_runner_up(void *context, const Cube *cube)
{
    const RunnersUp *runners_up = context;
    offer_cube(runners_up->search, runners_up->layout, cube);
}

// Returns the cost of the layout's cheapest cube, or infinity if it is not under the limit.
static double try_layout(MistakeSearch *search, Layout layout)
{
    Cube cube;
    const double cost = layout_assign(search->costs, layout, search->limit, &cube);
    if (cost < search->limit)
        search->found(search, layout, &cube, cost);
    return cost;
}

static void try_assembly(MistakeSearch *search, Layout layout, Mistake mistake, unsigned orbits)
{
    layout.mistake = mistake;
    if (costs_least(search->costs) + layout_cost(layout, search->costs->size) >= search->limit)
        return;
    const double cost = try_layout(search, layout);
    if (!search->is_thorough || cost >= search->limit)
        return;
    const StickerCosts upright = layout_upright_costs(search->costs, layout);
    assign_rivals_among(&upright, layout.scheme, orbits, search->limit - cost, offer_runner_up,
                        &(RunnersUp){search, layout});
}

// Any cube whose twists or parity are wrong is a legal cube with the mistake in the first slots.
void mistakes_search_assembly(MistakeSearch *search, Layout layout)
{
    const unsigned corners = 1U << ORBIT_CORNERS;
    const unsigned edges = 1U << ORBIT_EDGES;
    for (int twist = 1; twist < 3; twist++)
        try_assembly(search, layout, (Mistake){MISTAKE_TWISTED_CORNER, .other = twist}, corners);
    if (!orbit_of(search->costs->size, ORBIT_EDGES)->slots)
        return;
    try_assembly(search, layout, (Mistake){.kind = MISTAKE_FLIPPED_EDGE}, edges);
    try_assembly(search, layout, (Mistake){MISTAKE_SWAPPED_PIECES, .other = 1}, corners | edges);
}

// A legal cube, and how it fits. Stickers are numbered as on the cube.
typedef struct {
    MistakeSearch *search;
    Layout layout;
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
        near->layout.mistake = (Mistake){MISTAKE_FLIPPED_WING, .one = slot};
        if (is_overruled(near, wings->sticker[slot][0]) ||
            is_overruled(near, wings->sticker[slot][1]))
            try_layout(near->search, near->layout);
        if (near->search->is_thorough)
            offer_cube(near->search, near->layout, near->cube);
    }
}

static void try_swapped_stickers(Neighbourhood *near)
{
    const uint8_t *colours = near->cube->colour;
    for (int other = 0; other < sticker_count(near->cube->size); other++)
        for (int one = 0; is_overruled(near, other) && one < other; one++)
            if (near->likeliest[one] == colours[other] && near->likeliest[other] == colours[one]) {
                near->layout.mistake = (Mistake){MISTAKE_SWAPPED_STICKERS, one, other, 0};
                offer_cube(near->search, near->layout, near->cube);
            }
}

void mistakes_search_near(MistakeSearch *search, Layout layout, const Cube *cube)
{
    Neighbourhood near = {search, layout, cube, layout_upright_costs(search->costs, layout), {0}};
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

static void try_faces(MistakeSearch *search, Mistake mistake, bool any_turns)
{
    const double own_cost = mistake_cost(mistake, search->costs->size);
    const StickerCosts mended = layout_upright_costs(search->costs, (Layout){.mistake = mistake});
    if (costs_least(&mended) + own_cost >= search->limit || !cancel_check(NULL))
        return;
    LayoutChoice choice = layouts_choice(any_turns, LAYOUTS_TRIED, search->limit - own_cost);
    if (mistake.kind == MISTAKE_REPEATED_FACE)
        choice.quarters[mistake.other] = 1; // no picture shows that face
    Layouts layouts;
    layouts_list(&mended, &choice, &layouts);
    for (int i = 0; i < layouts.count && layouts.items[i].bound + own_cost < search->limit; i++) {
        Layout layout = layouts.items[i].layout;
        layout.mistake = mistake;
        if (mistake.kind != MISTAKE_TURNED_FACES || !turns_are_upright(layout.turns))
            try_layout(search, layout);
    }
}

// Two mistakes at once are unlikely enough to be left to a thorough search.
void mistakes_search_faces(MistakeSearch *search, Capture capture)
{
    if (capture == CAPTURE_ROBOT || costs_least(search->costs) >= search->limit)
        return;
    const bool any_turns = capture == CAPTURE_PHOTOS && search->is_thorough;
    for (int one = 0; one < FACE_COUNT; one++) {
        try_faces(search, (Mistake){MISTAKE_MIRRORED_FACE, .one = one}, any_turns);
        for (int quarters = 1; capture == CAPTURE_UPRIGHT && quarters < 4; quarters++)
            try_faces(search, (Mistake){MISTAKE_TURNED_FACE, one, 0, quarters}, false);
        for (int other = 0; other < FACE_COUNT; other++) {
            if (one < other)
                try_faces(search, (Mistake){MISTAKE_SWAPPED_FACES, one, other, 0}, any_turns);
            for (int quarters = 0; one != other && quarters < (any_turns ? 4 : 1); quarters++)
                try_faces(search, (Mistake){MISTAKE_REPEATED_FACE, one, other, quarters},
                          any_turns);
        }
    }
    if (capture == CAPTURE_UPRIGHT && search->is_thorough)
        try_faces(search, (Mistake){.kind = MISTAKE_TURNED_FACES}, true);
}

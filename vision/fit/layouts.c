// Branch and bound, a face at a time. The bound lets each slot take the piece that suits it best,
// whether or not another slot has that one too.
#include "vision/fit/layouts.h"

#include "common/puzzle/permutation.h"
#include "common/puzzle/pieces.h"

#include <math.h>
#include <string.h>

enum { JOINS_MAX = 8 + 24, LOOKS = 24 };

// A slot that lies on several faces.
typedef struct {
    int facets;
    uint8_t face[3];
    const double *excess[3][4]; // of each facet's sticker, by the turn of its face
    double least[4 * 4 * 4]; // by the turns of its faces
    uint64_t known; // a bit for each of those that has been worked out
} Join;

typedef struct {
    const LayoutChoice *choice;
    Layouts *layouts;
    double excess[STICKERS_MAX][COLOUR_COUNT]; // over the sticker's cheapest colour
    Join joins[JOINS_MAX]; // in the order of their last faces
    int first_join[FACE_COUNT + 1];
    uint8_t homes[2][LOOKS][3]; // every way that an edge, and a corner, can look
    uint8_t looks[2][LOOKS][3]; // the same in the scheme being tried
    Layout layout;
} Search;

LayoutChoice layouts_choice(bool any_turns, int most, double limit)
{
    LayoutChoice choice = {.most = most, .limit = limit};
    memset(choice.quarters, any_turns ? 15 : 1, sizeof choice.quarters);
    return choice;
}

static void add_joins(Search *search, int size, const Orbit *orbit, Face last)
{
    for (int slot = 0; slot < orbit->slots; slot++) {
        Face highest = FACE_U;
        for (int facet = 0; facet < orbit->facets; facet++) {
            const Face face = sticker_face(size, orbit->sticker[slot][facet]);
            highest = face > highest ? face : highest;
        }
        if (highest != last)
            continue;
        Join *join = &search->joins[search->first_join[last + 1]++];
        join->facets = orbit->facets;
        for (int facet = 0; facet < orbit->facets; facet++) {
            const int sticker = orbit->sticker[slot][facet];
            join->face[facet] = (uint8_t)sticker_face(size, sticker);
            for (int quarters = 0; quarters < 4; quarters++)
                join->excess[facet][quarters] =
                    search->excess[turns_seen_at(size, sticker, quarters)];
            for (int twist = 0; twist < orbit->twists; twist++)
                search->homes[orbit->facets - 2][slot * orbit->twists + twist][facet] =
                    (uint8_t)orbit_colour_shown(size, orbit, slot, twist, facet);
        }
    }
}

static double least_of(const Search *search, Join *join)
{
    static const double nothing[COLOUR_COUNT] = {0};
    const double *excess[3] = {nothing, nothing, nothing};
    int key = 0;
    for (int facet = 0; facet < join->facets; facet++) {
        const int quarters = search->layout.turns.quarters[join->face[facet]];
        key = 4 * key + quarters;
        excess[facet] = join->excess[facet][quarters];
    }
    if (join->known >> key & 1)
        return join->least[key];
    double least = INFINITY;
    for (int i = 0; i < LOOKS; i++) {
        const uint8_t *look = search->looks[join->facets - 2][i];
        const double cost = excess[0][look[0]] + excess[1][look[1]] + excess[2][look[2]];
        least = cost < least ? cost : least;
    }
    join->known |= UINT64_C(1) << key;
    return join->least[key] = least;
}

static double limit_of(const Search *search)
{
    const Layouts *layouts = search->layouts;
    return layouts->count == search->choice->most ? layouts->items[layouts->count - 1].bound
                                                  : search->choice->limit;
}

static void keep(Search *search, double bound)
{
    Layouts *layouts = search->layouts;
    layouts->count += layouts->count < search->choice->most;
    int place = layouts->count - 1;
    for (; place > 0 && layouts->items[place - 1].bound > bound; place--)
        layouts->items[place] = layouts->items[place - 1];
    layouts->items[place].layout = search->layout;
    layouts->items[place].bound = bound;
}

static void turn_face(Search *search, int face, double so_far, bool upright)
{
    for (uint8_t quarters = 0; quarters < 4; quarters++) {
        if (!(search->choice->quarters[face] >> quarters & 1))
            continue;
        search->layout.turns.quarters[face] = quarters;
        double bound = so_far + (upright && quarters ? turns_cost(search->layout.turns) : 0);
        const double limit = limit_of(search);
        for (int i = search->first_join[face]; i < search->first_join[face + 1] && bound < limit;
             i++)
            bound += least_of(search, &search->joins[i]);
        if (bound < limit && face + 1 < FACE_COUNT)
            turn_face(search, face + 1, bound, upright && !quarters);
        else if (bound < limit)
            keep(search, bound);
    }
}

static void try_scheme(Search *search, double base)
{
    for (int kind = 0; kind < 2; kind++)
        for (int look = 0; look < LOOKS; look++)
            for (int facet = 0; facet < 3; facet++)
                search->looks[kind][look][facet] =
                    search->layout.scheme.colour[search->homes[kind][look][facet]];
    for (int i = 0; i < search->first_join[FACE_COUNT]; i++)
        search->joins[i].known = 0;
    turn_face(search, FACE_U, base, true);
}

void layouts_list(const StickerCosts *seen, const LayoutChoice *choice, Layouts *layouts)
{
    Search search = {.choice = choice, .layouts = layouts};
    layouts->count = 0;
    double base = 0;
    for (int sticker = 0; sticker < sticker_count(seen->size); sticker++) {
        double least = INFINITY;
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            least = fmin(least, seen->cost[sticker][colour]);
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            search.excess[sticker][colour] = seen->cost[sticker][colour] - least;
        base += least;
    }
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        search.first_join[face + 1] = search.first_join[face];
        add_joins(&search, seen->size, orbit_of(seen->size, ORBIT_EDGES), face);
        add_joins(&search, seen->size, orbit_of(seen->size, ORBIT_WINGS), face);
        add_joins(&search, seen->size, orbit_of(seen->size, ORBIT_CORNERS), face);
    }
    // Up to rotation, colour 0 is on U and the lowest of the four beside it is on R.
    uint8_t orders[3 * 2][3];
    for (uint32_t rank = 0; rank < 3 * 2; rank++)
        permutation_unrank(rank, orders[rank], 3);
    for (uint8_t below = 1; below < COLOUR_COUNT; below++) {
        uint8_t sides[4];
        for (int i = 0; i < 4; i++)
            sides[i] = (uint8_t)(i + 1 + (i + 1 >= below));
        for (int rank = 0; rank < 3 * 2; rank++) {
            const uint8_t *order = orders[rank];
            search.layout.scheme = (Scheme){{0, sides[0], sides[1 + order[0]], below,
                                             sides[1 + order[1]], sides[1 + order[2]]}};
            try_scheme(&search, base);
        }
    }
}

double layout_cost(Layout layout, int size)
{
    return turns_cost(layout.turns) + mistake_cost(layout.mistake, size);
}

// Which sticker of the cube each sticker of the pictures shows. A cube is misbuilt before its
// pictures are taken and turned, and those are mixed up afterwards.
static void find_origins(Layout layout, int size, uint8_t origins[STICKERS_MAX])
{
    mistake_origins(layout.mistake, size, origins);
    if (turns_are_upright(layout.turns))
        return;
    uint8_t mistaken[STICKERS_MAX];
    uint8_t turned[STICKERS_MAX] = {0};
    memcpy(mistaken, origins, sizeof mistaken);
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        turned[turns_seen_at(size, sticker, layout.turns.quarters[sticker_face(size, sticker)])] =
            (uint8_t)sticker;
    const bool is_of_faces = mistake_is_of_faces(layout.mistake);
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        origins[sticker] = is_of_faces ? turned[mistaken[sticker]] : mistaken[turned[sticker]];
}

Cube layout_as_seen(const Cube *cube, Layout layout)
{
    uint8_t origins[STICKERS_MAX];
    find_origins(layout, cube->size, origins);
    Cube seen = *cube;
    const int count = sticker_count(cube->size);
    for (int sticker = 0; sticker < count; sticker++)
        seen.colour[sticker] = cube->colour[origins[sticker]];
    return seen;
}

StickerCosts layout_upright_costs(const StickerCosts *seen, Layout layout)
{
    uint8_t origins[STICKERS_MAX];
    find_origins(layout, seen->size, origins);
    StickerCosts upright = {.size = seen->size};
    const int count = sticker_count(seen->size);
    for (int sticker = 0; sticker < count; sticker++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            upright.cost[origins[sticker]][colour] += seen->cost[sticker][colour];
    return upright;
}

double layout_assign(const StickerCosts *seen, Layout layout, double limit, Cube *cube)
{
    const StickerCosts upright = layout_upright_costs(seen, layout);
    const double prior = layout_cost(layout, seen->size);
    return prior + assign_cube(&upright, layout.scheme, limit - prior, cube);
}

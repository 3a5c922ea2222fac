// Lists the likeliest mappings by branch and bound, and applies mappings to cubes and costs.
//
// For each order of the pictures and each colour scheme, the search chooses the turn of one face
// after another. Its lower bound
// lets each slot take the piece that suits it best, even if another slot has that piece too. A
// wrong scheme or turn soon puts colours together that no piece has, so most branches end early.
#include "vision/inference/mappings.h"

#include "common/puzzle/pieces.h"

#include <math.h>
#include <string.h>

enum { SHARED_SLOTS_MAX = 8 + 24, COLOURINGS = 24, UNNAMED_2X2X2_MAPPINGS = 32 };

// A slot that lies on several faces: that of an edge, a wing or a corner.
typedef struct {
    int facets;
    uint8_t face[3];
    const double *excess[3][4]; // of each facet's sticker, by the turn of its face
    double least[4 * 4 * 4]; // by the turns of its faces
    uint64_t known; // a bit for each of those that has been worked out
} SharedSlot;

typedef struct {
    const MappingQuery *query;
    MappingList *mappings;
    double excess[STICKERS_MAX][COLOUR_COUNT]; // over the sticker's cheapest colour
    uint8_t pictures[FACE_COUNT]; // of each face; `excess` is in the order of the faces
    uint8_t quarters[FACE_COUNT]; // of each face
    ColourScheme schemes[ARRANGEMENT_COUNT];
    SharedSlot shared_slots[SHARED_SLOTS_MAX]; // in the order of their last faces
    int first_shared[FACE_COUNT + 1];
    uint8_t home_colourings[2][COLOURINGS][3]; // every way that an edge, and a corner, can look
    uint8_t colourings[2][COLOURINGS][3]; // home_colourings in the scheme being tried
    StickerMapping mapping;
} MappingSearch;

MappingQuery mappings_query(CaptureMethod capture, int most, double limit)
{
    MappingQuery query = {.any_order = capture == CAPTURE_UNNAMED, .most = most, .limit = limit};
    memset(query.quarters, capture >= CAPTURE_PHOTOS ? 15 : 1, sizeof query.quarters);
    return query;
}

// The faces of a 2x2x2 without names make whole corners in many ways, of which few are legal.
int mappings_worth_trying(CaptureMethod capture, int size, int usual)
{
    return capture == CAPTURE_UNNAMED && size == SIZE_SMALLEST ? UNNAMED_2X2X2_MAPPINGS : usual;
}

static void add_shared_slots(MappingSearch *search, int size, const Orbit *orbit, Face last)
{
    for (int slot = 0; slot < orbit->slots; slot++) {
        Face highest = FACE_U;
        for (int facet = 0; facet < orbit->facets; facet++) {
            const Face face = sticker_face(size, orbit->sticker[slot][facet]);
            highest = face > highest ? face : highest;
        }
        if (highest != last)
            continue;
        SharedSlot *shared = &search->shared_slots[search->first_shared[last + 1]++];
        shared->facets = orbit->facets;
        for (int facet = 0; facet < orbit->facets; facet++) {
            const int sticker = orbit->sticker[slot][facet];
            shared->face[facet] = (uint8_t)sticker_face(size, sticker);
            for (int quarters = 0; quarters < 4; quarters++)
                shared->excess[facet][quarters] =
                    search->excess[turns_seen_at(size, sticker, quarters)];
            for (int twist = 0; twist < orbit->twists; twist++)
                search->home_colourings[orbit->facets - 2][slot * orbit->twists + twist][facet] =
                    (uint8_t)orbit_colour_shown(size, orbit, slot, twist, facet);
        }
    }
}

static double least_of(const MappingSearch *search, SharedSlot *shared)
{
    static const double nothing[COLOUR_COUNT] = {0};
    const double *excess[3] = {nothing, nothing, nothing};
    int key = 0;
    for (int facet = 0; facet < shared->facets; facet++) {
        const int quarters = search->quarters[shared->face[facet]];
        key = 4 * key + quarters;
        excess[facet] = shared->excess[facet][quarters];
    }
    if (shared->known >> key & 1)
        return shared->least[key];
    double least = INFINITY;
    for (int i = 0; i < COLOURINGS; i++) {
        const uint8_t *colouring = search->colourings[shared->facets - 2][i];
        const double cost =
            excess[0][colouring[0]] + excess[1][colouring[1]] + excess[2][colouring[2]];
        least = cost < least ? cost : least;
    }
    shared->known |= UINT64_C(1) << key;
    return shared->least[key] = least;
}

static double limit_of(const MappingSearch *search)
{
    const MappingList *mappings = search->mappings;
    return mappings->count == search->query->most ? mappings->items[mappings->count - 1].bound
                                                  : search->query->limit;
}

static void keep(MappingSearch *search, double bound)
{
    MappingList *mappings = search->mappings;
    mappings->count += mappings->count < search->query->most;
    int place = mappings->count - 1;
    for (; place > 0 && mappings->items[place - 1].bound > bound; place--)
        mappings->items[place] = mappings->items[place - 1];
    mappings->items[place].mapping = search->mapping;
    mappings->items[place].bound = bound;
}

static void turn_face(MappingSearch *search, int face, double so_far, bool upright)
{
    const int picture = search->pictures[face];
    for (uint8_t quarters = 0; quarters < 4; quarters++) {
        if (!(search->query->quarters[picture] >> quarters & 1))
            continue;
        search->mapping.turns.quarters[picture] = search->quarters[face] = quarters;
        double bound = so_far + (upright && quarters ? turns_cost(search->mapping.turns) : 0);
        const double limit = limit_of(search);
        for (int i = search->first_shared[face];
             i < search->first_shared[face + 1] && bound < limit; i++)
            bound += least_of(search, &search->shared_slots[i]);
        if (bound < limit && face + 1 < FACE_COUNT)
            turn_face(search, face + 1, bound, upright && !quarters);
        else if (bound < limit)
            keep(search, bound);
    }
}

static void try_scheme(MappingSearch *search, double base)
{
    for (int kind = 0; kind < 2; kind++)
        for (int colouring = 0; colouring < COLOURINGS; colouring++)
            for (int facet = 0; facet < 3; facet++)
                search->colourings[kind][colouring][facet] =
                    search->mapping.scheme.colour[search->home_colourings[kind][colouring][facet]];
    for (int i = 0; i < search->first_shared[FACE_COUNT]; i++)
        search->shared_slots[i].known = 0;
    turn_face(search, FACE_U, base, !search->query->any_order);
}

// Returns the least excess of a 3x3x3's centres in this scheme, however the cube is held. It rules
// out nearly every scheme for each order of the pictures.
static double least_of_centres(const MappingSearch *search, uint8_t held[][FACE_COUNT])
{
    double least = INFINITY;
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        double cost = 0;
        for (int face = 0; face < FACE_COUNT; face++)
            cost +=
                search->excess[9 * face + 4][search->mapping.scheme.colour[held[rotation][face]]];
        least = cost < least ? cost : least;
    }
    return least;
}

// Fills the search's excess for its order of the pictures. Returns the sum of the least costs.
static double arrange_costs(MappingSearch *search, const StickerCosts *seen)
{
    const int area = seen->size * seen->size;
    turns_pictures(search->mapping.turns, search->pictures);
    double base = 0;
    for (int sticker = 0; sticker < FACE_COUNT * area; sticker++) {
        const double *costs = seen->cost[search->pictures[sticker / area] * area + sticker % area];
        double least = INFINITY;
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            least = fmin(least, costs[colour]);
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            search->excess[sticker][colour] = costs[colour] - least;
        base += least;
    }
    return base;
}

static void try_orders(MappingSearch *search, const StickerCosts *seen)
{
    uint8_t held[ROTATION_COUNT][FACE_COUNT];
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++)
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            held[rotation][face] = (uint8_t)symmetry_move_face((Symmetry)rotation, face);
    for (int order = 1; order <= ARRANGEMENT_COUNT; order++) {
        search->mapping.turns.order = (uint8_t)order;
        const double base = arrange_costs(search, seen) + turns_cost(search->mapping.turns);
        for (int scheme = 0; scheme < ARRANGEMENT_COUNT; scheme++) {
            search->mapping.scheme = search->schemes[scheme];
            const double bound = base + (seen->size == 3 ? least_of_centres(search, held) : 0);
            if (bound < limit_of(search))
                try_scheme(search, bound);
        }
    }
}

void mappings_list(const StickerCosts *seen, const MappingQuery *query, MappingList *mappings)
{
    MappingSearch search = {.query = query, .mappings = mappings};
    mappings->count = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        search.first_shared[face + 1] = search.first_shared[face];
        add_shared_slots(&search, seen->size, orbit_of(seen->size, ORBIT_EDGES), face);
        add_shared_slots(&search, seen->size, orbit_of(seen->size, ORBIT_WINGS), face);
        add_shared_slots(&search, seen->size, orbit_of(seen->size, ORBIT_CORNERS), face);
    }
    for (int scheme = 0; scheme < ARRANGEMENT_COUNT; scheme++)
        turns_arrangement(scheme, search.schemes[scheme].colour);
    if (query->any_order) {
        try_orders(&search, seen);
        return;
    }
    const double base = arrange_costs(&search, seen);
    for (int scheme = 0; scheme < ARRANGEMENT_COUNT; scheme++) {
        search.mapping.scheme = search.schemes[scheme];
        try_scheme(&search, base);
    }
}

double mapping_cost(StickerMapping mapping, int size)
{
    return turns_cost(mapping.turns) + mistake_cost(mapping.mistake, size);
}

// Fills `origins` with the sticker of the cube that each sticker of the pictures shows. A cube is
// misbuilt before its pictures are taken and turned, and the pictures are mixed up afterwards.
static void find_origins(StickerMapping mapping, int size, uint8_t origins[STICKERS_MAX])
{
    mistake_origins(mapping.mistake, size, origins);
    if (turns_are_upright(mapping.turns))
        return;
    uint8_t mistaken[STICKERS_MAX];
    uint8_t turned[STICKERS_MAX] = {0};
    memcpy(mistaken, origins, sizeof mistaken);
    uint8_t places[STICKERS_MAX] = {0};
    turns_places(mapping.turns, size, places);
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        turned[places[sticker]] = (uint8_t)sticker;
    const bool is_of_faces = mistake_is_of_faces(mapping.mistake);
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        origins[sticker] = is_of_faces ? turned[mistaken[sticker]] : mistaken[turned[sticker]];
}

Cube mapping_as_seen(const Cube *cube, StickerMapping mapping)
{
    uint8_t origins[STICKERS_MAX];
    find_origins(mapping, cube->size, origins);
    Cube seen = *cube;
    const int count = sticker_count(cube->size);
    for (int sticker = 0; sticker < count; sticker++)
        seen.colour[sticker] = cube->colour[origins[sticker]];
    return seen;
}

StickerCosts mapping_upright_costs(const StickerCosts *seen, StickerMapping mapping)
{
    uint8_t origins[STICKERS_MAX];
    find_origins(mapping, seen->size, origins);
    StickerCosts upright = {.size = seen->size};
    const int count = sticker_count(seen->size);
    for (int sticker = 0; sticker < count; sticker++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            upright.cost[origins[sticker]][colour] += seen->cost[sticker][colour];
    return upright;
}

double mapping_assign(const StickerCosts *seen, StickerMapping mapping, double limit, Cube *cube)
{
    const StickerCosts upright = mapping_upright_costs(seen, mapping);
    const double prior = mapping_cost(mapping, seen->size);
    return prior + assign_cube(&upright, mapping.scheme, limit - prior, cube);
}

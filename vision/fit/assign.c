// Colours whole pieces, an orbit at a time. Only on the 3x3x3 do the orbits constrain each other:
// the permutations of its corners, edges and hubs are together even.
#include "vision/fit/assign.h"

#include "common/puzzle/permutation.h"
#include "vision/fit/matching.h"

#include <math.h>

static const double FORBIDDEN = 1e6;
static const double FIRST_SLACK = 6;

typedef struct {
    const Orbit *orbit;
    PieceCosts prices;
    Placing free; // a lower bound, and most often the answer
    Placing legal[2]; // by parity
} Part;

typedef struct {
    int size;
    Scheme scheme;
    Part parts[ORBIT_COUNT];
    const Placing *chosen[ORBIT_COUNT];
} Assembly;

static void price_pieces(const StickerCosts *costs, Scheme scheme, Part *part)
{
    const Orbit *orbit = part->orbit;
    for (int piece = 0; piece < orbit->slots; piece++)
        for (int twist = 0; twist < orbit->twists; twist++) {
            for (int slot = 0; slot < orbit->slots; slot++)
                part->prices.cost[slot][piece][twist] = 0;
            for (int facet = 0; facet < orbit->facets; facet++) {
                const int colour =
                    scheme.colour[orbit_colour_shown(costs->size, orbit, piece, twist, facet)];
                for (int slot = 0; slot < orbit->slots; slot++)
                    part->prices.cost[slot][piece][twist] +=
                        costs->cost[orbit->sticker[slot][facet]][colour];
            }
        }
}

static const Placing *cheaper(const Placing by_parity[2])
{
    return &by_parity[by_parity[1].cost < by_parity[0].cost];
}

static void place_freely(Assembly *assembly, OrbitKind kind)
{
    Part *part = &assembly->parts[kind];
    const bool is_rigid = kind == ORBIT_FIXED_CENTRES && part->orbit->slots;
    if (is_rigid)
        matching_rigid(&part->prices, part->orbit, assembly->size, part->legal);
    part->free = is_rigid ? *cheaper(part->legal) : matching_free(&part->prices, part->orbit);
}

static void begin(Assembly *assembly, const StickerCosts *costs, Scheme scheme)
{
    assembly->size = costs->size;
    assembly->scheme = scheme;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        assembly->parts[kind].orbit = orbit_of(costs->size, kind);
        price_pieces(costs, scheme, &assembly->parts[kind]);
        place_freely(assembly, kind);
        assembly->chosen[kind] = &assembly->parts[kind].free;
    }
}

static bool parity_matters(const Assembly *assembly)
{
    return assembly->parts[ORBIT_FIXED_CENTRES].orbit->slots > 0;
}

static bool is_legal(const Assembly *assembly)
{
    int parity = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const Orbit *orbit = assembly->parts[kind].orbit;
        const Arrangement *arrangement = &assembly->chosen[kind]->arrangement;
        if (pieces_net_twist(orbit, arrangement) != 0)
            return false;
        parity ^= parity_matters(assembly) && permutation_parity(arrangement->piece, orbit->slots);
    }
    return parity == 0;
}

static double total_of(const Assembly *assembly)
{
    double total = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        total += assembly->chosen[kind]->cost;
    return total;
}

static void choose_parities(Assembly *assembly)
{
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        const Placing *corners = &assembly->parts[ORBIT_CORNERS].legal[i / 2];
        const Placing *edges = &assembly->parts[ORBIT_EDGES].legal[i % 2];
        const Placing *hubs = &assembly->parts[ORBIT_FIXED_CENTRES].legal[i / 2 ^ i % 2];
        if (corners->cost + edges->cost + hubs->cost <= least) {
            least = corners->cost + edges->cost + hubs->cost;
            assembly->chosen[ORBIT_CORNERS] = corners;
            assembly->chosen[ORBIT_EDGES] = edges;
            assembly->chosen[ORBIT_FIXED_CENTRES] = hubs;
        }
    }
}

// Returns the cost of the cheapest legal choice, or else `limit` or more.
static double choose(Assembly *assembly, double limit)
{
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        assembly->chosen[kind] = &assembly->parts[kind].free;
    const double bound = total_of(assembly);
    if (bound >= limit || is_legal(assembly))
        return bound;
    // The work grows steeply with the slack, and a little is most often enough.
    for (int widenings = 0;; widenings++) {
        const double slack = fmin(ldexp(FIRST_SLACK, widenings), limit - bound);
        for (Part *part = assembly->parts; part < assembly->parts + ORBIT_COUNT; part++)
            if (part->orbit->twists > 1)
                matching_legal(&part->prices, part->orbit, slack, part->legal);
        if (parity_matters(assembly))
            choose_parities(assembly);
        else
            assembly->chosen[ORBIT_CORNERS] = cheaper(assembly->parts[ORBIT_CORNERS].legal);
        if (total_of(assembly) < bound + slack || slack == limit - bound)
            return total_of(assembly);
    }
}

static Cube painted(const Assembly *assembly)
{
    Cube cube = {.size = assembly->size};
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        pieces_paint(&cube, kind, &assembly->chosen[kind]->arrangement);
    cube_recolour(&cube, assembly->scheme.colour);
    return cube;
}

double assign_cube(const StickerCosts *costs, Scheme scheme, double limit, Cube *cube)
{
    Assembly assembly;
    begin(&assembly, costs, scheme);
    const double total = choose(&assembly, limit);
    if (total >= limit)
        return INFINITY;
    *cube = painted(&assembly);
    return total;
}

static bool look_alike(int size, const Orbit *orbit, int piece, int other)
{
    return piece == other ||
           (orbit->facets == 1 && orbit_colour_shown(size, orbit, piece, 0, 0) ==
                                      orbit_colour_shown(size, orbit, other, 0, 0));
}

// For each slot, the least that the orbit can cost if it looks otherwise there than in `best`. A
// legal cube cannot change in one slot of an orbit alone, so a second slot must change too.
static void bound_rivals(int size, const Part *part, const Arrangement *best, double *bounds)
{
    const Orbit *orbit = part->orbit;
    double base = 0;
    double rise[ORBIT_SLOTS_MAX] = {0};
    for (int slot = 0; slot < orbit->slots; slot++) {
        double other = INFINITY;
        for (int piece = 0; piece < orbit->slots; piece++)
            for (int twist = 0; twist < orbit->twists; twist++) {
                const double cost = part->prices.cost[slot][piece][twist];
                if (cost < other && !(twist == best->twist[slot] &&
                                      look_alike(size, orbit, piece, best->piece[slot])))
                    other = cost;
            }
        const double least =
            fmin(other, part->prices.cost[slot][best->piece[slot]][best->twist[slot]]);
        base += least;
        rise[slot] = other - least;
    }
    for (int slot = 0; slot < orbit->slots; slot++) {
        double second = INFINITY;
        for (int other = 0; other < orbit->slots; other++)
            second = other != slot && rise[other] < second ? rise[other] : second;
        bounds[slot] = base + rise[slot] + second;
    }
}

void assign_rivals(const StickerCosts *costs, Scheme scheme, double margin, RivalFound *found,
                   void *context)
{
    assign_rivals_among(costs, scheme, (1U << ORBIT_COUNT) - 1, margin, found, context);
}

void assign_rivals_among(const StickerCosts *costs, Scheme scheme, unsigned orbits, double margin,
                         RivalFound *found, void *context)
{
    Assembly assembly;
    begin(&assembly, costs, scheme);
    const double limit = choose(&assembly, INFINITY) + margin;
    Arrangement best[ORBIT_COUNT];
    double free_total = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        best[kind] = assembly.chosen[kind]->arrangement;
        free_total += assembly.parts[kind].free.cost;
    }
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        if (!(orbits >> kind & 1))
            continue;
        Part *part = &assembly.parts[kind];
        const Part whole = *part;
        double bounds[ORBIT_SLOTS_MAX] = {0};
        bound_rivals(costs->size, &whole, &best[kind], bounds);
        for (int slot = 0; slot < whole.orbit->slots; slot++) {
            if (free_total - whole.free.cost + bounds[slot] >= limit)
                continue;
            for (int piece = 0; piece < whole.orbit->slots; piece++)
                if (look_alike(costs->size, whole.orbit, piece, best[kind].piece[slot]))
                    part->prices.cost[slot][piece][best[kind].twist[slot]] = FORBIDDEN;
            place_freely(&assembly, kind);
            if (choose(&assembly, limit) < limit) {
                const Cube rival = painted(&assembly);
                found(context, &rival);
            }
            *part = whole;
        }
    }
}

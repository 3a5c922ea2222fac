// Finds the cheapest legal cube by solving an assignment problem for each orbit.
//
// An orbit is a set of pieces that can take each other's slots, such as the corners. The cost of a
// piece in a slot is the sum of its stickers' costs. Whole pieces are assigned, each exactly once,
// so clear stickers decide unclear ones. The relaxed problem, which ignores twist and parity, is
// solved first. It gives a lower bound, and most often a legal cube. Only on the 3x3x3 do the
// orbits constrain each other: the permutations of its corners, edges and fixed centres are
// together even.
#include "vision/inference/pieces/assign.h"

#include "common/puzzle/permutation.h"
#include "vision/inference/pieces/matching.h"

#include <math.h>

static const double FORBIDDEN = 1e6;
static const double FIRST_SLACK = 6;

typedef struct {
    const Orbit *orbit;
    PieceCosts piece_costs;
    Assignment relaxed; // ignores twist and parity: a lower bound, and most often the answer
    Assignment legal[2]; // by parity
} OrbitProblem;

typedef struct {
    int size;
    ColourScheme scheme;
    OrbitProblem orbits[ORBIT_COUNT];
    const Assignment *chosen[ORBIT_COUNT];
} CubeProblem;

static void compute_piece_costs(const StickerCosts *costs, ColourScheme scheme,
                                OrbitProblem *problem)
{
    const Orbit *orbit = problem->orbit;
    for (int piece = 0; piece < orbit->slots; piece++)
        for (int twist = 0; twist < orbit->twists; twist++) {
            for (int slot = 0; slot < orbit->slots; slot++)
                problem->piece_costs.cost[slot][piece][twist] = 0;
            for (int facet = 0; facet < orbit->facets; facet++) {
                const int colour =
                    scheme.colour[orbit_colour_shown(costs->size, orbit, piece, twist, facet)];
                for (int slot = 0; slot < orbit->slots; slot++)
                    problem->piece_costs.cost[slot][piece][twist] +=
                        costs->cost[orbit->sticker[slot][facet]][colour];
            }
        }
}

static const Assignment *cheaper(const Assignment by_parity[2])
{
    return &by_parity[by_parity[1].cost < by_parity[0].cost];
}

static void solve_relaxed(CubeProblem *puzzle, OrbitKind kind)
{
    OrbitProblem *problem = &puzzle->orbits[kind];
    const bool is_rigid = kind == ORBIT_FIXED_CENTRES && problem->orbit->slots;
    if (is_rigid)
        matching_rigid(&problem->piece_costs, problem->orbit, puzzle->size, problem->legal);
    problem->relaxed = is_rigid ? *cheaper(problem->legal)
                                : matching_relaxed(&problem->piece_costs, problem->orbit);
}

static void set_up(CubeProblem *puzzle, const StickerCosts *costs, ColourScheme scheme)
{
    puzzle->size = costs->size;
    puzzle->scheme = scheme;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        puzzle->orbits[kind].orbit = orbit_of(costs->size, kind);
        compute_piece_costs(costs, scheme, &puzzle->orbits[kind]);
        solve_relaxed(puzzle, kind);
        puzzle->chosen[kind] = &puzzle->orbits[kind].relaxed;
    }
}

static bool parity_matters(const CubeProblem *puzzle)
{
    return puzzle->orbits[ORBIT_FIXED_CENTRES].orbit->slots > 0;
}

static bool is_legal(const CubeProblem *puzzle)
{
    int parity = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const Orbit *orbit = puzzle->orbits[kind].orbit;
        const Arrangement *arrangement = &puzzle->chosen[kind]->arrangement;
        if (pieces_net_twist(orbit, arrangement) != 0)
            return false;
        parity ^= parity_matters(puzzle) && permutation_parity(arrangement->piece, orbit->slots);
    }
    return parity == 0;
}

static double total_of(const CubeProblem *puzzle)
{
    double total = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        total += puzzle->chosen[kind]->cost;
    return total;
}

static void choose_parities(CubeProblem *puzzle)
{
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        const Assignment *corners = &puzzle->orbits[ORBIT_CORNERS].legal[i / 2];
        const Assignment *edges = &puzzle->orbits[ORBIT_EDGES].legal[i % 2];
        const Assignment *centres = &puzzle->orbits[ORBIT_FIXED_CENTRES].legal[i / 2 ^ i % 2];
        if (corners->cost + edges->cost + centres->cost <= least) {
            least = corners->cost + edges->cost + centres->cost;
            puzzle->chosen[ORBIT_CORNERS] = corners;
            puzzle->chosen[ORBIT_EDGES] = edges;
            puzzle->chosen[ORBIT_FIXED_CENTRES] = centres;
        }
    }
}

// Chooses the cheapest legal assignments and returns their cost, or else `limit` or more.
static double solve_legal(CubeProblem *puzzle, double limit)
{
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        puzzle->chosen[kind] = &puzzle->orbits[kind].relaxed;
    const double bound = total_of(puzzle);
    if (bound >= limit || is_legal(puzzle))
        return bound;
    // The slack is how far above the bound to search. The work grows steeply with it, and a little
    // is most often enough.
    for (int widenings = 0;; widenings++) {
        const double slack = fmin(ldexp(FIRST_SLACK, widenings), limit - bound);
        for (OrbitProblem *problem = puzzle->orbits; problem < puzzle->orbits + ORBIT_COUNT;
             problem++)
            if (problem->orbit->twists > 1)
                matching_legal(&problem->piece_costs, problem->orbit, slack, problem->legal);
        if (parity_matters(puzzle))
            choose_parities(puzzle);
        else
            puzzle->chosen[ORBIT_CORNERS] = cheaper(puzzle->orbits[ORBIT_CORNERS].legal);
        if (total_of(puzzle) < bound + slack || slack == limit - bound)
            return total_of(puzzle);
    }
}

static Cube painted(const CubeProblem *puzzle)
{
    Cube cube = {.size = puzzle->size};
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        pieces_paint(&cube, kind, &puzzle->chosen[kind]->arrangement);
    cube_recolour(&cube, puzzle->scheme.colour);
    return cube;
}

double assign_cube(const StickerCosts *costs, ColourScheme scheme, double limit, Cube *cube)
{
    CubeProblem puzzle;
    set_up(&puzzle, costs, scheme);
    const double total = solve_legal(&puzzle, limit);
    if (total >= limit)
        return INFINITY;
    *cube = painted(&puzzle);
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
static void bound_alternatives(int size, const OrbitProblem *problem, const Arrangement *best,
                               double *bounds)
{
    const Orbit *orbit = problem->orbit;
    double base = 0;
    double rise[ORBIT_SLOTS_MAX] = {0};
    for (int slot = 0; slot < orbit->slots; slot++) {
        double other = INFINITY;
        for (int piece = 0; piece < orbit->slots; piece++)
            for (int twist = 0; twist < orbit->twists; twist++) {
                const double cost = problem->piece_costs.cost[slot][piece][twist];
                if (cost < other && !(twist == best->twist[slot] &&
                                      look_alike(size, orbit, piece, best->piece[slot])))
                    other = cost;
            }
        const double least =
            fmin(other, problem->piece_costs.cost[slot][best->piece[slot]][best->twist[slot]]);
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

void assign_alternatives(const StickerCosts *costs, ColourScheme scheme, double margin,
                         AlternativeFound *found, void *context)
{
    assign_alternatives_among(costs, scheme, (1U << ORBIT_COUNT) - 1, margin, found, context);
}

void assign_alternatives_among(const StickerCosts *costs, ColourScheme scheme, unsigned orbit_mask,
                               double margin, AlternativeFound *found, void *context)
{
    CubeProblem puzzle;
    set_up(&puzzle, costs, scheme);
    const double limit = solve_legal(&puzzle, INFINITY) + margin;
    Arrangement best[ORBIT_COUNT];
    double relaxed_total = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        best[kind] = puzzle.chosen[kind]->arrangement;
        relaxed_total += puzzle.orbits[kind].relaxed.cost;
    }
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        if (!(orbit_mask >> kind & 1))
            continue;
        OrbitProblem *problem = &puzzle.orbits[kind];
        const OrbitProblem whole = *problem;
        double bounds[ORBIT_SLOTS_MAX] = {0};
        bound_alternatives(costs->size, &whole, &best[kind], bounds);
        for (int slot = 0; slot < whole.orbit->slots; slot++) {
            if (relaxed_total - whole.relaxed.cost + bounds[slot] >= limit)
                continue;
            for (int piece = 0; piece < whole.orbit->slots; piece++)
                if (look_alike(costs->size, whole.orbit, piece, best[kind].piece[slot]))
                    problem->piece_costs.cost[slot][piece][best[kind].twist[slot]] = FORBIDDEN;
            solve_relaxed(&puzzle, kind);
            if (solve_legal(&puzzle, limit) < limit) {
                const Cube alternative = painted(&puzzle);
                found(context, &alternative);
            }
            *problem = whole;
        }
    }
}

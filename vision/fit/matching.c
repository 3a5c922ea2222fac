// The assignment problem by shortest augmenting paths, and by subsets where twists must add up.
#include "vision/fit/matching.h"

#include "common/puzzle/permutation.h"

#include <math.h>

enum { FREE = -1, TWISTING_SLOTS_MAX = 12 };

typedef struct {
    int count;
    double cost[ORBIT_SLOTS_MAX][ORBIT_SLOTS_MAX];
    // Prices keep cost - price least for each placed slot at the piece that it has.
    double price[ORBIT_SLOTS_MAX];
    int slot_of[ORBIT_SLOTS_MAX];
} Market;

// Dijkstra's search from a new slot to a free piece, through slots that give theirs up.
static void place_slot(Market *market, int newcomer)
{
    double reach[ORBIT_SLOTS_MAX] = {0};
    int through[ORBIT_SLOTS_MAX] = {0}; // the piece whose owner would take this one instead
    bool fixed[ORBIT_SLOTS_MAX] = {0};
    for (int piece = 0; piece < market->count; piece++) {
        reach[piece] = market->cost[newcomer][piece] - market->price[piece];
        through[piece] = FREE;
    }
    int nearest = 0;
    for (;;) {
        while (fixed[nearest])
            nearest = (nearest + 1) % market->count;
        for (int piece = 0; piece < market->count; piece++)
            nearest = !fixed[piece] && reach[piece] < reach[nearest] ? piece : nearest;
        const int owner = market->slot_of[nearest];
        if (owner == FREE)
            break;
        fixed[nearest] = true;
        const double base = reach[nearest] - market->cost[owner][nearest] + market->price[nearest];
        for (int piece = 0; piece < market->count; piece++) {
            const double via = base + market->cost[owner][piece] - market->price[piece];
            if (!fixed[piece] && via < reach[piece]) {
                reach[piece] = via;
                through[piece] = nearest;
            }
        }
    }
    for (int piece = 0; piece < market->count; piece++)
        market->price[piece] += fixed[piece] ? reach[piece] - reach[nearest] : 0;
    for (; through[nearest] != FREE; nearest = through[nearest])
        market->slot_of[nearest] = market->slot_of[through[nearest]];
    market->slot_of[nearest] = newcomer;
}

static uint8_t cheapest_twist(const double *costs, int twists)
{
    uint8_t best = 0;
    for (int twist = 1; twist < twists; twist++)
        best = costs[twist] < costs[best] ? (uint8_t)twist : best;
    return best;
}

static void open_market(const PieceCosts *costs, const Orbit *orbit, Market *market)
{
    market->count = orbit->slots;
    for (int slot = 0; slot < orbit->slots; slot++) {
        market->slot_of[slot] = FREE;
        market->price[slot] = 0;
        for (int piece = 0; piece < orbit->slots; piece++)
            market->cost[slot][piece] =
                costs->cost[slot][piece][cheapest_twist(costs->cost[slot][piece], orbit->twists)];
    }
    for (int slot = 0; slot < orbit->slots; slot++)
        place_slot(market, slot);
}

Placing matching_free(const PieceCosts *costs, const Orbit *orbit)
{
    Market market;
    open_market(costs, orbit, &market);
    Placing placing = {0};
    for (int piece = 0; piece < orbit->slots; piece++) {
        const int slot = market.slot_of[piece];
        placing.arrangement.piece[slot] = (uint8_t)piece;
        placing.arrangement.twist[slot] = cheapest_twist(costs->cost[slot][piece], orbit->twists);
        placing.cost += market.cost[slot][piece];
    }
    return placing;
}

// The cheapest ways to fill the first slots with one set of pieces, by parity and sum of twists.
typedef struct {
    double cost[2][3];
    uint8_t piece[2][3], twist[2][3]; // in the last slot that is filled
} Fillings;

// Costs are counted from the free optimum, at the market's prices, so that none is negative and
// most fillings can be dropped early.
typedef struct {
    const Orbit *orbit;
    double excess[TWISTING_SLOTS_MAX][TWISTING_SLOTS_MAX][3];
    double slack;
    bool reached[1 << TWISTING_SLOTS_MAX];
    Fillings *fillings;
} Subsets;

static int parity_of_adding(unsigned used, int piece)
{
    return __builtin_parity(used >> piece >> 1);
}

static void fill_next_slot(Subsets *subsets, unsigned used, int parity, int sum)
{
    const int slot = __builtin_popcount(used);
    const int twists = subsets->orbit->twists;
    const double so_far = subsets->fillings[used].cost[parity][sum];
    for (int piece = 0; piece < subsets->orbit->slots; piece++)
        for (int twist = 0; twist < twists && !(used >> piece & 1); twist++) {
            const double cost = so_far + subsets->excess[slot][piece][twist];
            if (cost >= subsets->slack)
                continue;
            const unsigned more = used | 1U << piece;
            Fillings *next = &subsets->fillings[more];
            for (int i = 0; i < 6 && !subsets->reached[more]; i++)
                next->cost[i / 3][i % 3] = INFINITY;
            subsets->reached[more] = true;
            const int odd = parity ^ parity_of_adding(used, piece);
            const int net = (sum + twist) % twists;
            if (cost < next->cost[odd][net]) {
                next->cost[odd][net] = cost;
                next->piece[odd][net] = (uint8_t)piece;
                next->twist[odd][net] = (uint8_t)twist;
            }
        }
}

static Placing trace_back(const Subsets *subsets, const PieceCosts *costs, int parity)
{
    const Orbit *orbit = subsets->orbit;
    unsigned used = (1U << orbit->slots) - 1;
    if (!subsets->reached[used] || subsets->fillings[used].cost[parity][0] == INFINITY)
        return (Placing){.cost = INFINITY};
    Placing placing = {0};
    for (int slot = orbit->slots - 1, sum = 0; slot >= 0; slot--) {
        const Fillings *last = &subsets->fillings[used];
        const uint8_t piece = placing.arrangement.piece[slot] = last->piece[parity][sum];
        const uint8_t twist = placing.arrangement.twist[slot] = last->twist[parity][sum];
        placing.cost += costs->cost[slot][piece][twist];
        used ^= 1U << piece;
        parity ^= parity_of_adding(used, piece);
        sum = (sum + orbit->twists - twist) % orbit->twists;
    }
    return placing;
}

void matching_legal(const PieceCosts *costs, const Orbit *orbit, double slack, Placing by_parity[2])
{
    Market market;
    open_market(costs, orbit, &market);
    Fillings fillings[1 << TWISTING_SLOTS_MAX];
    Subsets subsets = {.orbit = orbit, .slack = slack, .reached = {true}, .fillings = fillings};
    for (int own = 0; own < orbit->slots; own++) {
        const int slot = market.slot_of[own];
        const double least = market.cost[slot][own] - market.price[own];
        for (int piece = 0; piece < orbit->slots; piece++)
            for (int twist = 0; twist < orbit->twists; twist++)
                subsets.excess[slot][piece][twist] =
                    costs->cost[slot][piece][twist] - market.price[piece] - least;
    }
    fillings[0] = (Fillings){.cost = {{0, INFINITY, INFINITY}, {INFINITY, INFINITY, INFINITY}}};
    for (unsigned used = 0; used + 1 < 1U << orbit->slots; used++)
        for (int i = 0; subsets.reached[used] && i < 6; i++)
            if (fillings[used].cost[i / 3][i % 3] < slack)
                fill_next_slot(&subsets, used, i / 3, i % 3);
    for (int parity = 0; parity < 2; parity++)
        by_parity[parity] = trace_back(&subsets, costs, parity);
}

void matching_rigid(const PieceCosts *costs, const Orbit *orbit, int size, Placing by_parity[2])
{
    uint8_t slot_on[FACE_COUNT] = {0};
    for (uint8_t slot = 0; slot < FACE_COUNT; slot++)
        slot_on[sticker_face(size, orbit->sticker[slot][0])] = slot;
    by_parity[0] = by_parity[1] = (Placing){.cost = INFINITY};
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Placing placing = {0};
        for (Face face = FACE_U; face < FACE_COUNT; face++) {
            const int slot = slot_on[symmetry_move_face(rotation, face)];
            placing.arrangement.piece[slot] = slot_on[face];
            placing.cost += costs->cost[slot][slot_on[face]][0];
        }
        Placing *best = &by_parity[permutation_parity(placing.arrangement.piece, FACE_COUNT)];
        *best = placing.cost < best->cost ? placing : *best;
    }
}

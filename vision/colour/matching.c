// The assignment problem by shortest augmenting paths, and by subsets where twists must add up.
#include "vision/colour/matching.h"

#include <math.h>

enum { FREE = -1, TWISTING_SLOTS_MAX = 8 };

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

double matching_free(const PieceCosts *costs, const Orbit *orbit, Arrangement *arrangement)
{
    Market market = {.count = orbit->slots};
    for (int slot = 0; slot < orbit->slots; slot++) {
        market.slot_of[slot] = FREE;
        for (int piece = 0; piece < orbit->slots; piece++)
            market.cost[slot][piece] =
                costs->cost[slot][piece][cheapest_twist(costs->cost[slot][piece], orbit->twists)];
    }
    for (int slot = 0; slot < orbit->slots; slot++)
        place_slot(&market, slot);
    double total = 0;
    for (int piece = 0; piece < orbit->slots; piece++) {
        const int slot = market.slot_of[piece];
        arrangement->piece[slot] = (uint8_t)piece;
        arrangement->twist[slot] = cheapest_twist(costs->cost[slot][piece], orbit->twists);
        total += market.cost[slot][piece];
    }
    return total;
}

typedef struct {
    double cost;
    uint8_t piece, twist; // in the last slot that is filled
} Filling;

double matching_legal(const PieceCosts *costs, const Orbit *orbit, Arrangement *arrangement)
{
    const double free_total = matching_free(costs, orbit, arrangement);
    if (pieces_net_twist(orbit, arrangement) == 0)
        return free_total;
    // By the pieces used in the first slots, and the sum of their twists.
    Filling best[1 << TWISTING_SLOTS_MAX][3] = {{{0, 0, 0}, {INFINITY, 0, 0}, {INFINITY, 0, 0}}};
    const int twists = orbit->twists;
    const unsigned all = (1U << orbit->slots) - 1;
    for (unsigned used = 1; used <= all; used++)
        for (int sum = 0; sum < twists; sum++) {
            const int slot = __builtin_popcount(used) - 1;
            best[used][sum].cost = INFINITY;
            for (int i = 0; i < orbit->slots * twists; i++) {
                const int piece = i / twists;
                const int twist = i % twists;
                if (!(used >> piece & 1))
                    continue;
                const double cost = best[used ^ 1U << piece][(sum + twists - twist) % twists].cost +
                                    costs->cost[slot][piece][twist];
                if (cost < best[used][sum].cost)
                    best[used][sum] = (Filling){cost, (uint8_t)piece, (uint8_t)twist};
            }
        }
    unsigned used = all;
    for (int slot = orbit->slots - 1, sum = 0; slot >= 0; slot--) {
        const Filling last = best[used][sum];
        arrangement->piece[slot] = last.piece;
        arrangement->twist[slot] = last.twist;
        used ^= 1U << last.piece;
        sum = (sum + twists - last.twist) % twists;
    }
    return best[all][0].cost;
}

// Solves the assignment problem of pieces and slots, with and without the rules of twist and
// parity.
//
// Without them, this is the Hungarian algorithm in its shortest augmenting path form. Slots are
// added one at a time. Each piece has a potential that keeps all reduced costs non-negative, so
// Dijkstra's search finds the cheapest way to make room. With the rules, it is dynamic programming
// over subsets of pieces. The state also holds the parity and the sum of twists, which are all that
// the remaining slots need to know.
#include "vision/inference/pieces/matching.h"

#include "common/puzzle/permutation.h"

#include <math.h>

enum { FREE = -1, TWISTING_SLOTS_MAX = 12 };

typedef struct {
    int count;
    double cost[ORBIT_SLOTS_MAX][ORBIT_SLOTS_MAX];
    // The potentials keep cost - potential least, for each placed slot, at the piece that it has.
    double potential[ORBIT_SLOTS_MAX];
    int slot_of[ORBIT_SLOTS_MAX];
} Hungarian;

// Dijkstra's search from a new slot to a free piece, through slots that give theirs up.
static void augment(Hungarian *solver, int new_slot)
{
    double distance[ORBIT_SLOTS_MAX] = {0};
    int through[ORBIT_SLOTS_MAX] = {0}; // the piece whose owner would take this one instead
    bool fixed[ORBIT_SLOTS_MAX] = {0};
    for (int piece = 0; piece < solver->count; piece++) {
        distance[piece] = solver->cost[new_slot][piece] - solver->potential[piece];
        through[piece] = FREE;
    }
    int nearest = 0;
    for (;;) {
        while (fixed[nearest])
            nearest = (nearest + 1) % solver->count;
        for (int piece = 0; piece < solver->count; piece++)
            nearest = !fixed[piece] && distance[piece] < distance[nearest] ? piece : nearest;
        const int owner = solver->slot_of[nearest];
        if (owner == FREE)
            break;
        fixed[nearest] = true;
        const double base =
            distance[nearest] - solver->cost[owner][nearest] + solver->potential[nearest];
        for (int piece = 0; piece < solver->count; piece++) {
            const double via = base + solver->cost[owner][piece] - solver->potential[piece];
            if (!fixed[piece] && via < distance[piece]) {
                distance[piece] = via;
                through[piece] = nearest;
            }
        }
    }
    for (int piece = 0; piece < solver->count; piece++)
        solver->potential[piece] += fixed[piece] ? distance[piece] - distance[nearest] : 0;
    for (; through[nearest] != FREE; nearest = through[nearest])
        solver->slot_of[nearest] = solver->slot_of[through[nearest]];
    solver->slot_of[nearest] = new_slot;
}

static uint8_t cheapest_twist(const double *costs, int twists)
{
    uint8_t best = 0;
    for (int twist = 1; twist < twists; twist++)
        best = costs[twist] < costs[best] ? (uint8_t)twist : best;
    return best;
}

static void solve_hungarian(const PieceCosts *costs, const Orbit *orbit, Hungarian *solver)
{
    solver->count = orbit->slots;
    for (int slot = 0; slot < orbit->slots; slot++) {
        solver->slot_of[slot] = FREE;
        solver->potential[slot] = 0;
        for (int piece = 0; piece < orbit->slots; piece++)
            solver->cost[slot][piece] =
                costs->cost[slot][piece][cheapest_twist(costs->cost[slot][piece], orbit->twists)];
    }
    for (int slot = 0; slot < orbit->slots; slot++)
        augment(solver, slot);
}

Assignment matching_relaxed(const PieceCosts *costs, const Orbit *orbit)
{
    Hungarian solver;
    solve_hungarian(costs, orbit, &solver);
    Assignment assignment = {0};
    for (int piece = 0; piece < orbit->slots; piece++) {
        const int slot = solver.slot_of[piece];
        assignment.arrangement.piece[slot] = (uint8_t)piece;
        assignment.arrangement.twist[slot] =
            cheapest_twist(costs->cost[slot][piece], orbit->twists);
        assignment.cost += solver.cost[slot][piece];
    }
    return assignment;
}

// The cheapest ways to fill the first slots with one set of pieces, by parity and sum of twists.
typedef struct {
    double cost[2][3];
    uint8_t piece[2][3], twist[2][3]; // in the last slot that is filled
} SubsetEntry;

// The dynamic programme. Its costs are the Hungarian algorithm's reduced costs, counted from the
// relaxed optimum. None is negative, so most subsets can be dropped early.
typedef struct {
    const Orbit *orbit;
    double excess[TWISTING_SLOTS_MAX][TWISTING_SLOTS_MAX][3];
    double slack;
    bool reached[1 << TWISTING_SLOTS_MAX];
    SubsetEntry *entries;
} Subsets;

static int parity_of_adding(unsigned used, int piece)
{
    return __builtin_parity(used >> piece >> 1);
}

static void fill_next_slot(Subsets *subsets, unsigned used, int parity, int sum)
{
    const int slot = __builtin_popcount(used);
    const int twists = subsets->orbit->twists;
    const double so_far = subsets->entries[used].cost[parity][sum];
    for (int piece = 0; piece < subsets->orbit->slots; piece++)
        for (int twist = 0; twist < twists && !(used >> piece & 1); twist++) {
            const double cost = so_far + subsets->excess[slot][piece][twist];
            if (cost >= subsets->slack)
                continue;
            const unsigned more = used | 1U << piece;
            SubsetEntry *next = &subsets->entries[more];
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

static Assignment trace_back(const Subsets *subsets, const PieceCosts *costs, int parity)
{
    const Orbit *orbit = subsets->orbit;
    unsigned used = (1U << orbit->slots) - 1;
    if (!subsets->reached[used] || subsets->entries[used].cost[parity][0] == INFINITY)
        return (Assignment){.cost = INFINITY};
    Assignment assignment = {0};
    for (int slot = orbit->slots - 1, sum = 0; slot >= 0; slot--) {
        const SubsetEntry *last = &subsets->entries[used];
        const uint8_t piece = assignment.arrangement.piece[slot] = last->piece[parity][sum];
        const uint8_t twist = assignment.arrangement.twist[slot] = last->twist[parity][sum];
        assignment.cost += costs->cost[slot][piece][twist];
        used ^= 1U << piece;
        parity ^= parity_of_adding(used, piece);
        sum = (sum + orbit->twists - twist) % orbit->twists;
    }
    return assignment;
}

void matching_legal(const PieceCosts *costs, const Orbit *orbit, double slack,
                    Assignment by_parity[2])
{
    Hungarian solver;
    solve_hungarian(costs, orbit, &solver);
    SubsetEntry entries[1 << TWISTING_SLOTS_MAX];
    Subsets subsets = {.orbit = orbit, .slack = slack, .reached = {true}, .entries = entries};
    for (int own = 0; own < orbit->slots; own++) {
        const int slot = solver.slot_of[own];
        const double least = solver.cost[slot][own] - solver.potential[own];
        for (int piece = 0; piece < orbit->slots; piece++)
            for (int twist = 0; twist < orbit->twists; twist++)
                subsets.excess[slot][piece][twist] =
                    costs->cost[slot][piece][twist] - solver.potential[piece] - least;
    }
    entries[0] = (SubsetEntry){.cost = {{0, INFINITY, INFINITY}, {INFINITY, INFINITY, INFINITY}}};
    for (unsigned used = 0; used + 1 < 1U << orbit->slots; used++)
        for (int i = 0; subsets.reached[used] && i < 6; i++)
            if (entries[used].cost[i / 3][i % 3] < slack)
                fill_next_slot(&subsets, used, i / 3, i % 3);
    for (int parity = 0; parity < 2; parity++)
        by_parity[parity] = trace_back(&subsets, costs, parity);
}

void matching_rigid(const PieceCosts *costs, const Orbit *orbit, int size, Assignment by_parity[2])
{
    uint8_t slot_on[FACE_COUNT] = {0};
    for (uint8_t slot = 0; slot < FACE_COUNT; slot++)
        slot_on[sticker_face(size, orbit->sticker[slot][0])] = slot;
    by_parity[0] = by_parity[1] = (Assignment){.cost = INFINITY};
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Assignment assignment = {0};
        for (Face face = FACE_U; face < FACE_COUNT; face++) {
            const int slot = slot_on[symmetry_move_face(rotation, face)];
            assignment.arrangement.piece[slot] = slot_on[face];
            assignment.cost += costs->cost[slot][slot_on[face]][0];
        }
        Assignment *best = &by_parity[permutation_parity(assignment.arrangement.piece, FACE_COUNT)];
        *best = assignment.cost < best->cost ? assignment : *best;
    }
}

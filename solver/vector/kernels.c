// The inner loops, in SIMDe. The Makefile compiles this once for each value of KERNELS.
#include "solver/tables/set.h"

#include <simde/x86/avx2.h>
#include <string.h>

#ifndef KERNELS
#define KERNELS kernels_baseline
#endif

#if defined(SIMDE_X86_AVX2_NATIVE)
#define INSTRUCTIONS "avx2"
#elif defined(SIMDE_ARM_NEON_A64V8_NATIVE)
#define INSTRUCTIONS "neon"
#elif defined(SIMDE_X86_SSE2_NATIVE)
#define INSTRUCTIONS "sse2"
#else
#define INSTRUCTIONS "portable"
#endif

typedef simde__m256i Vector; // two halves of sixteen lanes

// For an entry of a large table, which is used once and should push nothing out of the caches.
static inline void prefetch_once(const void *entry)
{
    __builtin_prefetch(entry, 0, 0);
}

static inline Vector load(const Lanes *lanes)
{
    return simde_mm256_loadu_si256(lanes->at);
}

static inline Vector load_halves(const uint8_t *low, const uint8_t *high)
{
    return simde_mm256_set_m128i(simde_mm_loadu_si128(high), simde_mm_loadu_si128(low));
}

// Lane i becomes items[places[i]], across both halves.
static inline Vector gather(Vector items, Vector places)
{
    const simde__m128i low = simde_mm256_castsi256_si128(items);
    const simde__m128i high = simde_mm256_extracti128_si256(items, 1);
    // A shuffle gives 0 where the top bit of its index is set.
    const Vector in_high = simde_mm256_sub_epi8(places, simde_mm256_set1_epi8(16));
    const Vector in_low = simde_mm256_xor_si256(in_high, simde_mm256_set1_epi8(INT8_MIN));
    return simde_mm256_or_si256(
        simde_mm256_shuffle_epi8(simde_mm256_set_m128i(low, low), in_low),
        simde_mm256_shuffle_epi8(simde_mm256_set_m128i(high, high), in_high));
}

// Ranks four orders at once, each of eight values below 16.
static inline void rank_orders(Vector orders, uint32_t ranks[4])
{
    // With the values reversed, the zeros that a shift brings in never count.
    const Vector reversed = simde_mm256_xor_si256(orders, simde_mm256_set1_epi8(15));
    Vector later = reversed;
    Vector digits = simde_mm256_setzero_si256();
    for (int shift = 1; shift < 8; shift++) {
        later = simde_mm256_srli_epi64(later, 8);
        digits = simde_mm256_sub_epi8(digits, simde_mm256_cmpgt_epi8(later, reversed));
    }
    // Digits weigh 7!, 6!, ..., 0: first in pairs by 7, 5, 3 and 1, then the pairs by 6!, 4!,
    // 2!, 1.
    const Vector pairs =
        simde_mm256_maddubs_epi16(digits, simde_mm256_set1_epi64x(0x0001010301050107));
    uint32_t sums[8];
    simde_mm256_storeu_si256(
        sums, simde_mm256_madd_epi16(pairs, simde_mm256_set1_epi64x(0x00010002001802d0)));
    for (size_t i = 0; i < 4; i++)
        ranks[i] = sums[2 * i] + sums[2 * i + 1];
}

// Leaves a child's distance to be read from a packed table, with rows of `row_bytes`.
static inline void defer(const void *distances, size_t row_bytes, const Node *node, Node *child)
{
    child->entry = (uint32_t)(child->cell.row * row_bytes + child->cell.column / 5);
    child->distance = node->distance;
    __builtin_prefetch((const uint8_t *)distances + child->entry);
}

static inline void steer(Bearings bearings, const Node *node, Node *child)
{
    child->entry = ENTRY_READ;
    child->distance = bearings_distance_after(bearings, node->distance, child->move);
}

// The moves that, after `first` or none, leave one wing of every edge high on some axis.
static inline MoveMask separating_after(const CentreTable *table, const Lanes *wings, int first)
{
    // Outer turns about other axes change nothing.
    simde__m128i parting =
        simde_mm_set_epi32(0, MOVES_WIDE | 0777000000, MOVES_WIDE | 0777000, MOVES_WIDE | 0777);
#pragma GCC unroll 12
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        parting = simde_mm_and_si128(
            parting, simde_mm_xor_si128(
                         simde_mm_loadu_si128(table->ends_high[first][wings->at[edge]]),
                         simde_mm_loadu_si128(table->ends_high[first][wings->at[16 + edge]])));
    MoveMask by_axis[4];
    simde_mm_storeu_si128(by_axis, parting);
    return by_axis[0] | by_axis[1] | by_axis[2];
}

static inline MoveMask separating_in_two(const CentreTable *table, const Lanes *wings,
                                         MoveMask moves)
{
    MoveMask useful = 0;
    for (; moves; moves &= moves - 1) {
        const int move = __builtin_ctz(moves);
        useful |= (MoveMask)((separating_after(table, wings, move) & ~(MoveMask)MOVES_HALF) != 0)
                  << move;
    }
    return useful;
}

static inline bool meets_endings(Horizon horizon, int remaining, const Node *node)
{
    return horizon.sifts && remaining == ENDING_MOVES && node->distance >= ENDING_LEAST_DISTANCE;
}

static inline uint32_t sets_that_part(const PartingBlock *block, const Lanes *wings)
{
    uint32_t sets = UINT32_MAX;
#pragma GCC unroll 12
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        sets &= block->sets_with[wings->at[edge]] ^ block->sets_with[wings->at[16 + edge]];
    return sets;
}

static inline bool some_ending_separates(const PartingSieve *sieve, const Node *node)
{
    const Partings *own = &sieve->cells[cell_slot(node->cell, PARTING_SLOTS)];
    while (own->key != cell_key(node->cell))
        own = own + 1 < sieve->cells + PARTING_SLOTS ? own + 1 : sieve->cells;
    Lanes wings;
    simde_mm256_storeu_si256(wings.at,
                             gather(load(&sieve->wing_under[node->symmetry]), load(&node->pieces)));
    uint32_t sets = sets_that_part(&own->first, &wings);
    for (uint32_t i = 0; i < own->more_count; i++)
        sets |= sets_that_part(&sieve->more[own->more + i], &wings);
    return sets || own->has_too_many;
}

static inline const CentrePosts *centre_posts(const Tables *tables, int distance)
{
    return distance <= INNER_RADIUS   ? tables->inner_posts
           : distance <= OUTER_RADIUS ? tables->outer_posts
                                      : NULL;
}

static inline void complete_centres(const Tables *tables, const Node *node, Horizon horizon,
                                    Node *child)
{
    const CentrePosts *posts = centre_posts(tables, child->distance);
    simde_mm256_storeu_si256(
        child->pieces.at,
        gather(load(&tables->centres->wing_target[child->move]), load(&node->pieces)));
    if (meets_endings(horizon, horizon.remaining - 1, child)) {
        const Partings *own = &tables->partings->cells[cell_slot(child->cell, PARTING_SLOTS)];
        __builtin_prefetch(own);
        __builtin_prefetch((const char *)(own + 1) - 1);
    } else if (posts) {
        __builtin_prefetch(&posts->entries[centre_post_slot(posts, centre_post_key(child->cell))]);
    }
}

static int expand_centres(const Tables *tables, const Node *node, MoveMask moves, Horizon horizon,
                          Node *children)
{
    const int remaining = horizon.remaining;
    if (meets_endings(horizon, remaining, node) && !some_ending_separates(tables->partings, node))
        return 0;
    const CentreTable *table = tables->centres;
    const CentrePosts *posts = centre_posts(tables, node->distance);
    Bearings bearings = {MOVES_ALL, MOVES_ALL};
    if (posts)
        bearings = compass_read(&posts->compasses[node->symmetry],
                                centre_post_code(posts, node->cell), CUT_COUNT);
    moves &= bearings_within(bearings, remaining - node->distance);
    if (horizon.sifts && remaining == 2)
        moves = separating_in_two(table, &node->pieces, moves);
    else if (horizon.sifts && remaining == 1)
        moves &= separating_after(table, &node->pieces, MOVE_NONE);
    const Vector centres = load(&node->lanes);
    Node *child = children;
    for (; moves; moves &= moves - 1, child++) {
        const int move = __builtin_ctz(moves);
        const int image = table->move_under[node->symmetry][move];
        const ClassEntry entry = table->moved[node->cell.row][image];
        const Vector moved = gather(centres, load(&table->source[image][entry.symmetry]));
        const uint8_t *others = table->other_slots[entry.row];
        const unsigned second_pair = (unsigned)simde_mm_movemask_epi8(
            simde_mm256_castsi256_si128(gather(moved, load_halves(others, others))));
        const unsigned parity = (node->cell.column & 1U) ^ centre_parity_change(move);
        simde_mm256_storeu_si256(child->lanes.at, moved);
        child->cell = (Cell){entry.row, centre_column(table, second_pair, parity)};
        child->symmetry = table->then[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        if (posts) {
            steer(bearings, node, child);
            complete_centres(tables, node, horizon, child);
        } else {
            defer(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return (int)(child - children);
}

static inline Vector map_two(Vector partners, const PairingMap *low, const PairingMap *high)
{
    return simde_mm256_shuffle_epi8(
        load_halves(low->rename, high->rename),
        simde_mm256_shuffle_epi8(partners, load_halves(low->source, high->source)));
}

static inline void two_pairing_cells(const PairingTable *table, Vector partners, Cell cells[2],
                                     uint8_t symmetries[2])
{
    // The first four partners of each half as digits: in pairs by 12, then the pairs by 144.
    const Vector pairs = simde_mm256_maddubs_epi16(partners, simde_mm256_set1_epi16(0x010c));
    const Vector heads = simde_mm256_madd_epi16(pairs, simde_mm256_set1_epi32(0x00010090));
    const ClassEntry low = table->classes[simde_mm256_extract_epi32(heads, 0)];
    const ClassEntry high = table->classes[simde_mm256_extract_epi32(heads, 4)];
    const Vector seen =
        map_two(partners, &table->symmetries[low.symmetry], &table->symmetries[high.symmetry]);
    const Vector tails =
        simde_mm256_shuffle_epi8(seen, simde_mm256_set1_epi64x(0x0b0a090807060504));
    uint32_t ranks[4];
    rank_orders(tails, ranks);
    cells[0] = (Cell){low.row, (uint16_t)(ranks[0] / 2)};
    cells[1] = (Cell){high.row, (uint16_t)(ranks[2] / 2)};
    symmetries[0] = low.symmetry;
    symmetries[1] = high.symmetry;
}

static inline const Perimeter *perimeter_at(const Tables *tables, Horizon horizon, int remaining)
{
    const unsigned index = (unsigned)(remaining - PERIMETER_LEAST_RADIUS);
    return horizon.sifts && index < PERIMETER_COUNT ? tables->perimeters[index] : NULL;
}

static inline void complete_pairing(const Tables *tables, const Node *node, Horizon horizon,
                                    Node *child)
{
    const Perimeter *perimeter = perimeter_at(tables, horizon, horizon.remaining - 1);
    const Cell side = child->side = face_cell_after(tables->faces, node->side, child->move);
    if (perimeter)
        prefetch_once(
            &perimeter->words[perimeter_word(perimeter, perimeter_hash(perimeter, child))]);
    else
        __builtin_prefetch(&tables->faces->moves[side.row][side.column]);
}

static inline bool may_be_within(const Perimeter *perimeter, const Node *node)
{
    const uint64_t hash = perimeter_hash(perimeter, node);
    return !(perimeter_bits(hash) & ~perimeter->words[perimeter_word(perimeter, hash)]);
}

static int expand_pairing(const Tables *tables, const Node *node, MoveMask moves, Horizon horizon,
                          Node *children)
{
    const Perimeter *perimeter = perimeter_at(tables, horizon, horizon.remaining);
    if (perimeter && !may_be_within(perimeter, node))
        return 0;
    const PairingTable *table = tables->pairing;
    const Cell side = node->side;
    moves &= bearings_within(tables->faces->moves[side.row][side.column],
                             horizon.remaining - tables->faces->distances[side.row][side.column]);
    const int count = __builtin_popcount(moves);
    const Vector partners = load_halves(node->lanes.at, node->lanes.at);
    for (int made = 0; made < count; made += 2) {
        int two[2];
        two[0] = __builtin_ctz(moves);
        moves &= moves - 1;
        two[1] = moves ? __builtin_ctz(moves) : two[0];
        moves &= moves - 1;
        const Vector moved = map_two(partners, &table->moves[two[0]], &table->moves[two[1]]);
        simde_mm_storeu_si128(children[made].lanes.at, simde_mm256_castsi256_si128(moved));
        simde_mm_storeu_si128(children[made + 1].lanes.at, simde_mm256_extracti128_si256(moved, 1));
        Cell cells[2];
        uint8_t symmetries[2];
        two_pairing_cells(table, moved, cells, symmetries);
        for (int i = 0; i < 2; i++) {
            Node *child = &children[made + i];
            child->cell = cells[i];
            child->symmetry = symmetries[i];
            child->move = (uint8_t)two[i];
            defer(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return count;
}

static inline DominoState domino_state_of(Vector pieces)
{
    // The four middle edges are ranked as the start of an order whose tail of 15s is in order.
    const Vector tail = simde_mm256_set_epi32(0x0f0f0f0f, 0, 0, 0, 0, 0, 0, 0);
    uint32_t ranks[4];
    rank_orders(simde_mm256_or_si256(pieces, tail), ranks);
    const uint32_t middle = ranks[3] / 5040 * 6 + ranks[3] % 5040 / 720 * 2 + ranks[3] % 720 / 120;
    return (DominoState){{(uint16_t)ranks[0], (uint16_t)ranks[2]}, (uint16_t)middle};
}

static DominoState domino_state(const Lanes *pieces)
{
    return domino_state_of(load(pieces));
}

static inline bool some_ending_leaves_room(const Tables *tables, const Node *node, int room)
{
    const ShuffleSieve *sieve = tables->shuffles;
    const DominoPart *parts = tables->domino->parts;
    const Shuffles *own = &sieve->cells[cell_slot(node->cell, SHUFFLE_SLOTS)];
    while (own->key != cell_key(node->cell))
        own = own + 1 < sieve->cells + SHUFFLE_SLOTS ? own + 1 : sieve->cells;
    const Vector pieces = simde_mm256_shuffle_epi8(
        load(&sieve->name_under[node->symmetry]),
        simde_mm256_shuffle_epi8(load(&node->pieces), load(&sieve->source_under[node->symmetry])));
    for (int i = own->first; i < own->first + own->count; i++) {
        const DominoState state =
            domino_state_of(simde_mm256_shuffle_epi8(pieces, load(&sieve->shuffles[i])));
        if (parts[DOMINO_CORNERS].distances[state.order[DOMINO_CORNERS]][state.middle] <= room &&
            parts[DOMINO_EDGES].distances[state.order[DOMINO_EDGES]][state.middle] <= room)
            return true;
    }
    return false;
}

static inline void complete_orientation(const Tables *tables, const Node *node, Horizon horizon,
                                        Node *child)
{
    const ClassEntry *moved = tables->orientation->moved[child->cell.row];
    simde_mm256_storeu_si256(
        child->pieces.at,
        simde_mm256_shuffle_epi8(load(&node->pieces), load(&tables->domino->source[child->move])));
    if (meets_endings(horizon, horizon.remaining - 1, child)) {
        __builtin_prefetch(&tables->shuffles->cells[cell_slot(child->cell, SHUFFLE_SLOTS)]);
        return;
    }
    __builtin_prefetch(moved);
    __builtin_prefetch(moved + OUTER_MOVE_COUNT - 1);
    if (tables->orientation_posts)
        prefetch_once(tables->orientation_posts->codes[child->cell.row][child->cell.column]);
}

static int expand_orientation(const Tables *tables, const Node *node, MoveMask moves,
                              Horizon horizon, Node *children)
{
    const int remaining = horizon.remaining;
    // No way out of phase 4's goal and back in is shorter than this.
    enum { SHORTEST_DETOUR = 5 };
    if (meets_endings(horizon, remaining, node) &&
        !some_ending_leaves_room(tables, node, horizon.room))
        return 0;
    const OrientationTable *table = tables->orientation;
    const OrientationPosts *posts = tables->orientation_posts;
    Bearings bearings = {MOVES_ALL, MOVES_ALL};
    if (posts)
        bearings = compass_read(&posts->compasses[node->symmetry],
                                dense_code(posts->codes[node->cell.row][node->cell.column]),
                                ORIENTATION_CUTS);
    moves &= node->distance == 0 && remaining < SHORTEST_DETOUR
                 ? 0
                 : bearings_within(bearings, remaining - node->distance);
    Node *child = children;
    for (; moves; moves &= moves - 1, child++) {
        const int move = __builtin_ctz(moves);
        const int image = table->outer_move_under[node->symmetry][move];
        const ClassEntry entry = table->moved[node->cell.row][image];
        const uint16_t twists = table->moved_twists[node->cell.column][image];
        child->cell = (Cell){entry.row, table->twists_under[twists][entry.symmetry]};
        child->symmetry = table->then[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        if (posts) {
            steer(bearings, node, child);
            complete_orientation(tables, node, horizon, child);
        } else {
            defer(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return (int)(child - children);
}

static void map_pairings(const PairingTable *table, const uint8_t least[16], bool odd,
                         const PairingMap *map, const uint16_t *columns, int count, Cell *to)
{
    // A column stands for two orders that differ in their last two places; one has the right
    // parity.
    static const uint8_t places[2][16] = {{8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7},
                                          {8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 7, 6}};
    const Vector spread = load_halves(places[odd], places[odd]);
    const Vector values = load_halves(least, least);
    for (int i = 0; i < count; i += 2) {
        const int second = i + 1 < count ? i + 1 : i;
        int64_t orders[2];
        memcpy(&orders[0], table->even_orders[columns[i]], 8);
        memcpy(&orders[1], table->even_orders[columns[second]], 8);
        const Vector tails = simde_mm256_set_epi64x(0x03020100, orders[1] + 0x0404040404040404,
                                                    0x03020100, orders[0] + 0x0404040404040404);
        const Vector partners =
            simde_mm256_shuffle_epi8(values, simde_mm256_shuffle_epi8(tails, spread));
        Cell cells[2];
        two_pairing_cells(table, map_two(partners, map, map), cells, (uint8_t[2]){0});
        to[i] = cells[0];
        to[second] = cells[1];
    }
}

const Kernels KERNELS = {INSTRUCTIONS,
                         {expand_centres, complete_centres},
                         {expand_pairing, complete_pairing},
                         {expand_orientation, complete_orientation},
                         domino_state,
                         map_pairings};

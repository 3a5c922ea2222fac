// The inner loops, in SIMDe. The Makefile compiles this once for each value of KERNELS.
#include "solver/vector/kernels.h"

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

// `distances` is a packed table with rows of `row_bytes`.
static inline const uint8_t *entry_of(const void *distances, size_t row_bytes, Cell cell)
{
    return (const uint8_t *)distances + cell.row * row_bytes + cell.column / 5;
}

static inline int keep_near(const uint8_t *const *entries, const Node *node, int remaining,
                            Node *children, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const int distance = packed_distance(*entries[i], children[i].cell.column, node->distance);
        if (distance < remaining) {
            children[kept] = children[i];
            children[kept++].distance = (uint8_t)distance;
        }
    }
    return kept;
}

static int expand_centres(const CentreTable *table, const Node *node, MoveMask moves, int remaining,
                          Node *children)
{
    const uint8_t *entries[MOVE_COUNT];
    const Vector centres = load(&node->lanes);
    int count = 0;
    for (; moves; moves &= moves - 1, count++) {
        const int move = __builtin_ctz(moves);
        const int image = table->move_under[node->symmetry][move];
        const ClassEntry entry = table->moved[node->cell.row][image];
        const Vector moved = gather(centres, load(&table->source[image][entry.symmetry]));
        const uint8_t *others = table->other_slots[entry.row];
        const unsigned second_pair = (unsigned)simde_mm_movemask_epi8(
            simde_mm256_castsi256_si128(gather(moved, load_halves(others, others))));
        const unsigned parity = (node->cell.column & 1U) ^ centre_parity_change(move);
        Node *child = &children[count];
        simde_mm256_storeu_si256(child->lanes.at, moved);
        child->cell = (Cell){entry.row, centre_column(table, second_pair, parity)};
        child->symmetry = table->then[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        entries[count] = entry_of(table->distances, sizeof table->distances[0], child->cell);
        __builtin_prefetch(entries[count]);
    }
    return keep_near(entries, node, remaining, children, count);
}

static inline Vector map_two(Vector partners, const PairingMap *low, const PairingMap *high)
{
    return simde_mm256_shuffle_epi8(
        load_halves(low->rename, high->rename),
        simde_mm256_shuffle_epi8(partners, load_halves(low->source, high->source)));
}

static inline void two_pairing_cells(const PairingTable *table, Vector partners, Cell cells[2])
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
}

static int expand_pairing(const PairingTable *table, const FaceTable *faces, const Node *node,
                          MoveMask moves, int remaining, Node *children)
{
    const int spare = remaining - faces->distances[node->side.row][node->side.column];
    const FaceMoves *useful = &faces->moves[node->side.row][node->side.column];
    moves &= spare > 1 ? MOVES_PAIRING : spare == 1 ? useful->no_farther : useful->nearer;
    const int count = __builtin_popcount(moves);
    const uint8_t *entries[MOVE_COUNT + 1];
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
        two_pairing_cells(table, moved, cells);
        for (int i = 0; i < 2; i++) {
            children[made + i].cell = cells[i];
            children[made + i].move = (uint8_t)two[i];
            entries[made + i] = entry_of(table->distances, sizeof table->distances[0], cells[i]);
            __builtin_prefetch(entries[made + i]);
        }
    }
    const int kept = keep_near(entries, node, remaining, children, count);
    for (int i = 0; i < kept; i++) {
        const Cell side = children[i].side = face_cell_after(faces, node->side, children[i].move);
        __builtin_prefetch(&faces->moves[side.row][side.column]);
    }
    return kept;
}

static int expand_orientation(const OrientationTable *table, const Node *node, MoveMask moves,
                              int remaining, Node *children)
{
    const uint8_t *entries[MOVE_COUNT];
    int count = 0;
    for (; moves; moves &= moves - 1, count++) {
        const int move = __builtin_ctz(moves);
        const int image = table->outer_move_under[node->symmetry][move];
        const ClassEntry entry = table->moved[node->cell.row][image];
        const uint16_t twists = table->moved_twists[node->cell.column][image];
        Node *child = &children[count];
        child->cell = (Cell){entry.row, table->twists_under[twists][entry.symmetry]};
        child->symmetry = table->then[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        entries[count] = entry_of(table->distances, sizeof table->distances[0], child->cell);
        __builtin_prefetch(entries[count]);
    }
    const int kept = keep_near(entries, node, remaining, children, count);
    for (int i = 0; i < kept; i++)
        __builtin_prefetch(table->moved[children[i].cell.row]);
    return kept;
}

static void separating_moves(const CentreTable *table, const Lanes *wing_slots, const uint8_t *path,
                             int length, MoveMask moves[AXIS_COUNT])
{
    Vector slots = load(wing_slots);
    for (int i = 0; i < length; i++)
        slots = gather(load(&table->wing_target[path[i]]), slots);
    Lanes now;
    simde_mm256_storeu_si256(now.at, slots);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        MoveMask parting = MOVES_ALL;
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            parting &=
                table->ends_high[axis][now.at[edge]] ^ table->ends_high[axis][now.at[16 + edge]];
        moves[axis] = parting;
    }
}

static DominoState domino_after(const DominoTable *table, const Lanes *pieces, const uint8_t *path,
                                int length)
{
    Vector moved = load(pieces);
    for (int i = 0; i < length; i++)
        moved = simde_mm256_shuffle_epi8(moved, load(&table->source[path[i]]));
    // The four middle edges are ranked as the start of an order whose tail of 15s is in order.
    const Vector tail = simde_mm256_set_epi32(0x0f0f0f0f, 0, 0, 0, 0, 0, 0, 0);
    uint32_t ranks[4];
    rank_orders(simde_mm256_or_si256(moved, tail), ranks);
    const uint32_t middle = ranks[3] / 5040 * 6 + ranks[3] % 5040 / 720 * 2 + ranks[3] % 720 / 120;
    return (DominoState){{(uint16_t)ranks[0], (uint16_t)ranks[2]}, (uint16_t)middle};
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
        two_pairing_cells(table, map_two(partners, map, map), cells);
        to[i] = cells[0];
        to[second] = cells[1];
    }
}

const Kernels KERNELS = {INSTRUCTIONS,     expand_centres, expand_pairing, expand_orientation,
                         separating_moves, domino_after,   map_pairings};

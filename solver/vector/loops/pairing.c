// The second stage: the pairing, two children at a time, and the faces.
#include "solver/vector/loops/loops.h"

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

void LOOP(complete_pairing)(const Tables *tables, const Node *node, Horizon horizon, Node *child)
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

int LOOP(expand_pairing)(const Tables *tables, const Node *node, MoveMask moves, Horizon horizon,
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

void LOOP(map_pairings)(const PairingTable *table, const uint8_t least[16], bool odd,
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

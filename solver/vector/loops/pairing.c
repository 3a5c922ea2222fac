// The SIMD kernels of stage 2: the moves of the wings' pairing, two children at a time, and those
// of the centres.
#include "solver/vector/loops/loops.h"

// Applies one map to the partners in the low half, and another to those in the high half.
static inline SimdVector map_two(SimdVector partners, const PairingMap *low, const PairingMap *high)
{
    return simde_mm256_shuffle_epi8(
        load_halves(low->rename, high->rename),
        simde_mm256_shuffle_epi8(partners, load_halves(low->source, high->source)));
}

// Writes the cell and the symmetry for the partners in each half.
static inline void two_pairing_cells(const PairingTable *table, SimdVector partners,
                                     TableCell cells[2], uint8_t symmetries[2])
{
    // The first four partners of each half as digits: in pairs by 12, then the pairs by 144.
    const SimdVector pairs = simde_mm256_maddubs_epi16(partners, simde_mm256_set1_epi16(0x010c));
    const SimdVector heads = simde_mm256_madd_epi16(pairs, simde_mm256_set1_epi32(0x00010090));
    const SymCoordinate low = table->classes[simde_mm256_extract_epi32(heads, 0)];
    const SymCoordinate high = table->classes[simde_mm256_extract_epi32(heads, 4)];
    const SimdVector seen =
        map_two(partners, &table->symmetries[low.symmetry], &table->symmetries[high.symmetry]);
    const SimdVector tails =
        simde_mm256_shuffle_epi8(seen, simde_mm256_set1_epi64x(0x0b0a090807060504));
    uint32_t ranks[4];
    rank_permutations(tails, ranks);
    cells[0] = (TableCell){low.row, (uint16_t)(ranks[0] / 2)};
    cells[1] = (TableCell){high.row, (uint16_t)(ranks[2] / 2)};
    symmetries[0] = low.symmetry;
    symmetries[1] = high.symmetry;
}

// Returns the perimeter filter whose radius is `remaining`, or NULL if there is none to use.
static inline const PerimeterFilter *perimeter_at(const Tables *tables, NodeLimits limits,
                                                  int remaining)
{
    const unsigned index = (unsigned)(remaining - PERIMETER_LEAST_RADIUS);
    return limits.use_filters && index < PERIMETER_COUNT ? tables->perimeters[index] : NULL;
}

void LOOP(complete_pairing)(const Tables *tables, const Node *node, NodeLimits limits, Node *child)
{
    const PerimeterFilter *perimeter = perimeter_at(tables, limits, limits.remaining - 1);
    const TableCell second_cell = child->second_cell =
        face_cell_after(tables->faces, node->second_cell, child->move);
    if (perimeter)
        prefetch_once(
            &perimeter->words[perimeter_word(perimeter, perimeter_hash(perimeter, child))]);
    else
        __builtin_prefetch(&tables->faces->moves[second_cell.row][second_cell.column]);
}

// The lookup in a perimeter filter. Returns false if the node is surely outside the radius.
static inline bool may_be_within(const PerimeterFilter *perimeter, const Node *node)
{
    const uint64_t hash = perimeter_hash(perimeter, node);
    return !(perimeter_bits(hash) & ~perimeter->words[perimeter_word(perimeter, hash)]);
}

int LOOP(expand_pairing)(const Tables *tables, const Node *node, MoveMask moves, NodeLimits limits,
                         Node *children)
{
    const PerimeterFilter *perimeter = perimeter_at(tables, limits, limits.remaining);
    if (perimeter && !may_be_within(perimeter, node))
        return 0;
    const PairingTable *table = tables->pairing;
    const TableCell second_cell = node->second_cell;
    moves &= move_masks_allowed(tables->faces->moves[second_cell.row][second_cell.column],
                                limits.remaining -
                                    tables->faces->distances[second_cell.row][second_cell.column]);
    const int count = __builtin_popcount(moves);
    const SimdVector partners = load_halves(node->lanes.at, node->lanes.at);
    for (int made = 0; made < count; made += 2) {
        int two[2];
        two[0] = __builtin_ctz(moves);
        moves &= moves - 1;
        two[1] = moves ? __builtin_ctz(moves) : two[0];
        moves &= moves - 1;
        const SimdVector moved = map_two(partners, &table->moves[two[0]], &table->moves[two[1]]);
        simde_mm_storeu_si128(children[made].lanes.at, simde_mm256_castsi256_si128(moved));
        simde_mm_storeu_si128(children[made + 1].lanes.at, simde_mm256_extracti128_si256(moved, 1));
        TableCell cells[2];
        uint8_t symmetries[2];
        two_pairing_cells(table, moved, cells, symmetries);
        for (int i = 0; i < 2; i++) {
            Node *child = &children[made + i];
            child->cell = cells[i];
            child->symmetry = symmetries[i];
            child->move = (uint8_t)two[i];
            defer_distance(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return count;
}

void LOOP(map_pairings)(const PairingTable *table, const uint8_t least[16], bool odd,
                        const PairingMap *map, const uint16_t *columns, int count, TableCell *to)
{
    // A column stands for two tails that differ in their last two places. One of them makes the
    // whole permutation even.
    static const uint8_t places[2][16] = {{8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7},
                                          {8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 7, 6}};
    const SimdVector spread = load_halves(places[odd], places[odd]);
    const SimdVector values = load_halves(least, least);
    for (int i = 0; i < count; i += 2) {
        const int second = i + 1 < count ? i + 1 : i;
        int64_t permutations[2];
        memcpy(&permutations[0], table->even_permutations[columns[i]], 8);
        memcpy(&permutations[1], table->even_permutations[columns[second]], 8);
        const SimdVector tails =
            simde_mm256_set_epi64x(0x03020100, permutations[1] + 0x0404040404040404, 0x03020100,
                                   permutations[0] + 0x0404040404040404);
        const SimdVector partners =
            simde_mm256_shuffle_epi8(values, simde_mm256_shuffle_epi8(tails, spread));
        TableCell cells[2];
        two_pairing_cells(table, map_two(partners, map, map), cells, (uint8_t[2]){0});
        to[i] = cells[0];
        to[second] = cells[1];
    }
}

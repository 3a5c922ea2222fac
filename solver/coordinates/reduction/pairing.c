// The coordinate of the wings' pairing.
#include "solver/coordinates/reduction/pairing.h"

#include "common/puzzle/permutation.h"
#include "solver/vector/kernels.h"

#include <string.h>

static PairingMap map_from_slots(const SlotMap *slots)
{
    const WingSlots *layout = wing_slots();
    PairingMap map = {0};
    for (uint8_t edge = 0; edge < EDGE_COUNT; edge++) {
        map.source[layout->edge[slots->slot[layout->high_slot[edge]]]] = edge;
        map.rename[edge] = layout->edge[slots->slot[layout->low_slot[edge]]];
    }
    return map;
}

static void apply_map(const PairingMap *map, const uint8_t *partner, int count, uint8_t *moved)
{
    for (int edge = 0; edge < count; edge++)
        moved[edge] = map->rename[partner[map->source[edge]]];
}

static uint32_t head_of(const uint8_t *partner)
{
    return (uint32_t)(((partner[0] * 12 + partner[1]) * 12 + partner[2]) * 12 + partner[3]);
}

// Returns the partners that the head uses, as bits.
static unsigned spell_head(uint32_t head, uint8_t *partner)
{
    unsigned used = 0;
    for (int edge = 3; edge >= 0; edge--, head /= 12) {
        partner[edge] = (uint8_t)(head % 12);
        used |= 1U << partner[edge];
    }
    return used;
}

static bool head_is_valid(uint32_t head)
{
    uint8_t partner[4];
    return __builtin_popcount(spell_head(head, partner)) == 4;
}

static uint32_t head_image(const void *context, uint32_t head, int symmetry)
{
    const PairingTable *table = context;
    uint8_t partner[4];
    uint8_t moved[4];
    spell_head(head, partner);
    apply_map(&table->symmetries[symmetry], partner, 4, moved);
    return head_of(moved);
}

static int inverse_symmetry(const void *context, int symmetry)
{
    const PairingMap *maps = ((const PairingTable *)context)->symmetries;
    int inverse = 0;
    while (memcmp(maps[inverse].source, maps[symmetry].rename, EDGE_COUNT) != 0)
        inverse++;
    return inverse;
}

Node pairing_node_under(const PairingTable *table, const Node *node, uint8_t symmetry)
{
    uint8_t moved[EDGE_COUNT];
    apply_map(&table->symmetries[symmetry], node->lanes.at, EDGE_COUNT, moved);
    Node image = *node;
    image.cell.column = (uint16_t)(permutation_rank(moved + 4, 8) / 2);
    image.symmetry = symmetry;
    return image;
}

Node pairing_node(const PairingTable *table, const uint8_t partner[EDGE_COUNT])
{
    const ClassEntry entry = table->classes[head_of(partner)];
    Node node = {.cell.row = entry.row, .move = MOVE_NONE};
    memcpy(node.lanes.at, partner, EDGE_COUNT);
    return pairing_node_under(table, &node, entry.symmetry);
}

static void map_columns(const PairingTable *table, int row, const PairingMap *map,
                        const uint16_t *columns, int count, Cell *to)
{
    // An even arrangement with this head. Every other one reorders its tail evenly.
    uint8_t first[16] = {0};
    const unsigned used = spell_head(table->heads[row], first);
    for (uint8_t partner = 0, edge = 4; partner < EDGE_COUNT; partner++)
        if (!(used >> partner & 1))
            first[edge++] = partner;
    const bool odd = permutation_parity(first, EDGE_COUNT);
    kernels_fastest()->map_pairings(table, first, odd, map, columns, count, to);
}

static void step(const void *context, int row, int move, const uint16_t *columns, int count,
                 Cell *to)
{
    const PairingTable *table = context;
    map_columns(table, row, &table->moves[moves_pick(MOVES_PAIRING, move)], columns, count, to);
}

static bool twin(const void *context, int row, int symmetry, const uint16_t *columns, int count,
                 Cell *to)
{
    const PairingTable *table = context;
    if (head_image(table, table->heads[row], symmetry) != table->heads[row])
        return false;
    map_columns(table, row, &table->symmetries[symmetry], columns, count, to);
    return true;
}

DistanceSpace pairing_space(const PairingTable *table)
{
    return (DistanceSpace){PAIRING_ROWS,
                           PAIRING_COLUMNS,
                           __builtin_popcount(MOVES_PAIRING),
                           PAIRING_SYMMETRIES,
                           table,
                           step,
                           twin,
                           &table->goal,
                           1};
}

bool pairing_table_build(void *memory, const Progress *progress, Error *error)
{
    PairingTable *table = memory;
    for (MoveMask moves = MOVES_PAIRING; moves; moves &= moves - 1) {
        const SlotMap slots = slot_map_of_move(4, ORBIT_WINGS, __builtin_ctz(moves));
        table->moves[__builtin_ctz(moves)] = map_from_slots(&slots);
    }
    for (int symmetry = 0, count = 0; symmetry < SYMMETRY_COUNT; symmetry++) {
        const SlotMap slots = slot_map_of_symmetry(4, ORBIT_WINGS, (Symmetry)symmetry);
        if (slot_map_move_set(&slots, wing_slots()->high) == wing_slots()->high &&
            face_axis(symmetry_move_face((Symmetry)symmetry, FACE_R)) == AXIS_X) {
            table->cube_symmetries[count] = (Symmetry)symmetry;
            table->symmetries[count++] = map_from_slots(&slots);
        }
    }
    for (uint32_t rank = 0; rank < 2 * PAIRING_COLUMNS; rank++) {
        uint8_t order[8];
        permutation_unrank(rank, order, 8);
        if (permutation_parity(order, 8) == 0)
            memcpy(table->even_orders[rank / 2], order, sizeof order);
    }
    const ClassSpace classes = {PAIRING_HEADS, PAIRING_SYMMETRIES, PAIRING_ROWS,    table,
                                head_is_valid, head_image,         inverse_symmetry};
    if (!classes_build(&classes, table->classes, table->heads, error))
        return false;
    table->goal = pairing_node(table, table->symmetries[0].source).cell;
    const DistanceSpace space = pairing_space(table);
    return distances_build(&space, DISTANCES_PACKED, table->distances, table->counts, progress,
                           error);
}

// The coordinate of the wings' pairing, with its moves and symmetry classes. pairing_build.c fills
// in the distances.
#include "solver/pruning_tables/stage2/pairing.h"

#include "common/puzzle/permutation.h"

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

// Returns the first four partners as a number in base 12.
static uint32_t head_of(const uint8_t *partner)
{
    return (uint32_t)(((partner[0] * 12 + partner[1]) * 12 + partner[2]) * 12 + partner[3]);
}

// Writes the four partners of a head, and returns them as bits.
static unsigned decode_head(uint32_t head, uint8_t *partner)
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
    return __builtin_popcount(decode_head(head, partner)) == 4;
}

static uint32_t head_image(const void *context, uint32_t head, int symmetry)
{
    const PairingTable *table = context;
    uint8_t partner[4];
    uint8_t moved[4];
    decode_head(head, partner);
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
    const SymCoordinate entry = table->classes[head_of(partner)];
    Node node = {.cell.row = entry.row, .move = MOVE_NONE};
    memcpy(node.lanes.at, partner, EDGE_COUNT);
    return pairing_node_under(table, &node, entry.symmetry);
}

void pairing_least_in_row(const PairingTable *table, int row, uint8_t partner[EDGE_COUNT])
{
    const unsigned used = decode_head(table->heads[row], partner);
    for (uint8_t unused = 0, edge = 4; unused < EDGE_COUNT; unused++)
        if (!(used >> unused & 1))
            partner[edge++] = unused;
}

bool pairing_symmetry_keeps_row(const PairingTable *table, int symmetry, int row)
{
    return head_image(table, table->heads[row], symmetry) == table->heads[row];
}

bool pairing_fill_coordinate(PairingTable *table, Error *error)
{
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
        uint8_t permutation[8];
        permutation_unrank(rank, permutation, 8);
        if (permutation_parity(permutation, 8) == 0)
            memcpy(table->even_permutations[rank / 2], permutation, sizeof permutation);
    }
    const SymmetrySpace classes = {.values = PAIRING_HEADS,
                                   .symmetries = PAIRING_SYMMETRIES,
                                   .classes = PAIRING_ROWS,
                                   .context = table,
                                   .is_valid = head_is_valid,
                                   .image = head_image,
                                   .inverse = inverse_symmetry};
    if (!symmetry_classes_build(&classes, table->classes, table->heads, error))
        return false;
    table->goal = pairing_node(table, table->symmetries[0].source).cell;
    return true;
}

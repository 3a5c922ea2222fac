// The builder of the 4x4x4's first pruning table, and the coordinate of all 24 centres.
// centre_table_build is the place to start reading.
#include "solver/pruning_tables/stage1/centres.h"

#include "common/base/memory.h"
#include "common/puzzle/permutation.h"
#include "solver/coordinates/wings.h"

#include <string.h>

enum { SLOTS = 24, PAIR_PLACEMENTS = 735471, NO_MOVE = MOVE_IMAGES };

static uint32_t placement_image(const void *context, uint32_t placement, int symmetry)
{
    const SlotMap *symmetries = context;
    return subset_rank(slot_map_move_set(&symmetries[symmetry], subset_unrank(placement, 8)));
}

static int inverse_symmetry(const void *context, int symmetry)
{
    (void)context;
    return symmetry_inverse((Symmetry)symmetry);
}

// Sorts the placements of the first pair into symmetry classes, and fills their move table.
static bool fill_rows(CentreTable *table, Error *error)
{
    SlotMap symmetries[SYMMETRY_COUNT];
    SlotMap moves[MOVE_IMAGES + 1];
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        symmetries[symmetry] = slot_map_of_symmetry(4, ORBIT_CENTRES, (Symmetry)symmetry);
    for (int move = 0; move <= MOVE_IMAGES; move++) {
        moves[move] = move == NO_MOVE ? symmetries[0] : slot_map_of_move(4, ORBIT_CENTRES, move);
        for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
            for (uint8_t slot = 0; slot < SLOTS; slot++)
                table->source[move][symmetry]
                    .at[symmetries[symmetry].slot[moves[move].slot[slot]]] = slot;
    }
    const SymmetrySpace space = {.values = PAIR_PLACEMENTS,
                                 .symmetries = SYMMETRY_COUNT,
                                 .classes = CENTRE_ROWS,
                                 .context = symmetries,
                                 .image = placement_image,
                                 .inverse = inverse_symmetry};
    SymCoordinate *classes = memory_new(PAIR_PLACEMENTS, sizeof *classes, error);
    const bool ok = classes && symmetry_classes_build(&space, classes, table->first_pair, error);
    for (int row = 0; ok && row < CENTRE_ROWS; row++) {
        const uint32_t slots = table->first_pair[row] = subset_unrank(table->first_pair[row], 8);
        for (int slot = 0, count = 0; slot < SLOTS; slot++)
            if (!(slots >> slot & 1))
                table->other_slots[row][count++] = (uint8_t)slot;
        for (int move = 0; move < MOVE_IMAGES; move++)
            table->move_table[row][move] =
                classes[subset_rank(slot_map_move_set(&moves[move], slots))];
    }
    free(classes);
    return ok;
}

// Fills the small tables for columns, symmetries and wings.
static void fill_lookups(CentreTable *table)
{
    for (uint16_t partition = 0; partition < CENTRE_PARTITIONS; partition++) {
        table->partition_slots[partition] = (uint16_t)subset_unrank(partition, 8);
        table->partition_of[table->partition_slots[partition]] = partition;
    }
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++) {
        for (int move = 0; move < MOVE_COUNT; move++)
            table->move_conjugate[symmetry][move] =
                (uint8_t)move_conjugate(move, (Symmetry)symmetry);
        for (int second = 0; second < SYMMETRY_COUNT; second++)
            table->product[symmetry][second] =
                symmetry_compose((Symmetry)symmetry, (Symmetry)second);
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const SlotMap cycle = slot_map_of_symmetry(4, ORBIT_WINGS, axis_cycle(axis));
        const uint32_t high = table->high[axis] = slot_map_move_set(&cycle, wing_slots()->high);
        for (int move = 0; move < MOVE_COUNT; move++) {
            const SlotMap map = slot_map_of_move(4, ORBIT_WINGS, move);
            for (int slot = 0; slot < SLOTS; slot++) {
                table->wing_target[move].at[slot] = map.slot[slot];
                table->ends_high[MOVE_NONE][slot][axis] |= (high >> map.slot[slot] & 1) << move;
            }
        }
    }
    for (int move = 0; move < MOVE_COUNT; move++)
        for (int slot = 0; slot < SLOTS; slot++)
            memcpy(table->ends_high[move][slot],
                   table->ends_high[MOVE_NONE][table->wing_target[move].at[slot]],
                   sizeof table->ends_high[0][0]);
}

// A move and a symmetry permute the sixteen bits of a column; that is done a nibble at a time.
static void map_columns(const CentreTable *table, int row, int move, SymCoordinate entry,
                        const uint16_t *columns, int count, TableCell *to)
{
    uint16_t nibbles[4][16] = {0};
    for (int bit = 0; bit < 16; bit++) {
        const int source =
            table->source[move][entry.symmetry].at[table->other_slots[entry.row][bit]];
        const int place = __builtin_popcount(~table->first_pair[row] & ((1U << source) - 1));
        for (int nibble = 0; nibble < 16; nibble++)
            nibbles[place / 4][nibble] |= (uint16_t)((nibble >> place % 4 & 1) << bit);
    }
    const unsigned change = move == NO_MOVE ? 0 : centre_parity_change(move);
    for (int i = 0; i < count; i++) {
        const unsigned bits = table->partition_slots[columns[i] / 2];
        const unsigned moved = nibbles[0][bits & 15] | nibbles[1][bits >> 4 & 15] |
                               nibbles[2][bits >> 8 & 15] | nibbles[3][bits >> 12];
        to[i] = (TableCell){entry.row, centre_column(table, moved, (columns[i] & 1U) ^ change)};
    }
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const CentreTable *table = context;
    map_columns(table, row, move, table->move_table[row][move], columns, count, to);
}

static uint32_t slots_under(const CentreTable *table, uint32_t slots, int symmetry)
{
    uint32_t moved = 0;
    for (int slot = 0; slot < SLOTS; slot++)
        moved |= (slots >> table->source[NO_MOVE][symmetry].at[slot] & 1) << slot;
    return moved;
}

static bool apply_symmetry(const void *context, int row, int symmetry, const uint16_t *columns,
                           int count, TableCell *to)
{
    const CentreTable *table = context;
    if (slots_under(table, table->first_pair[row], symmetry) != table->first_pair[row])
        return false;
    const SymCoordinate entry = {(uint16_t)row, (uint8_t)symmetry, true};
    map_columns(table, row, NO_MOVE, entry, columns, count, to);
    return true;
}

CoordinateSpace centre_space(const CentreTable *table)
{
    return (CoordinateSpace){.rows = CENTRE_ROWS,
                             .columns = CENTRE_COLUMNS,
                             .moves = MOVE_COUNT,
                             .symmetries = SYMMETRY_COUNT,
                             .context = table,
                             .apply_move = apply_move,
                             .apply_symmetry = apply_symmetry,
                             .goals = &table->goal,
                             .goal_count = 1};
}

bool centre_table_build(void *memory, const Progress *progress, Error *error)
{
    CentreTable *table = memory;
    if (!fill_rows(table, error))
        return false;
    fill_lookups(table);
    const Cube solved = cube_solved(4);
    table->goal = centre_node(table, &solved).cell;
    const CoordinateSpace space = centre_space(table);
    return pruning_table_build(&space, PRUNING_PACKED, table->distances, table->counts, progress,
                               error);
}

static int compare_slots(const void *one, const void *other)
{
    return (int)*(const uint32_t *)one - (int)*(const uint32_t *)other;
}

Node centre_node(const CentreTable *table, const Cube *cube)
{
    const Orbit *orbit = orbit_of(4, ORBIT_CENTRES);
    uint32_t pairs[AXIS_COUNT] = {0};
    for (int slot = 0; slot < SLOTS; slot++)
        pairs[face_axis(cube->colour[orbit->sticker[slot][0]])] |= 1U << slot;
    Node node = {.move = MOVE_NONE};
    uint32_t least = UINT32_MAX; // the representative is the least of its class
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++) {
        const uint32_t slots = slots_under(table, pairs[AXIS_X], symmetry);
        node.symmetry = slots < least ? (uint8_t)symmetry : node.symmetry;
        least = slots < least ? slots : least;
    }
    const uint32_t *row =
        bsearch(&least, table->first_pair, CENTRE_ROWS, sizeof least, compare_slots);
    node.cell.row = (uint16_t)(row - table->first_pair);
    const uint32_t second = slots_under(table, pairs[AXIS_Y], node.symmetry);
    unsigned partition = 0;
    for (int bit = 0; bit < 16; bit++)
        partition |= (second >> table->other_slots[node.cell.row][bit] & 1) << bit;
    for (int slot = 0; slot < SLOTS; slot++)
        node.lanes.at[slot] = second >> slot & 1 ? 0xff : 0;
    const Arrangement wings = pieces_read(cube, ORBIT_WINGS);
    node.cell.column =
        centre_column(table, partition, (unsigned)permutation_parity(wings.piece, SLOTS));
    const WingSlots *layout = wing_slots();
    for (uint8_t slot = 0; slot < SLOTS; slot++) {
        const int piece = wings.piece[slot];
        node.pieces.at[layout->edge[piece] + (layout->high >> piece & 1 ? 0 : 16)] = slot;
    }
    return node;
}

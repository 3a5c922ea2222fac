// The builder of stage 1's wing-split filter, which solver/filters/wing_split.h describes.
#include "solver/filters/builders/builders.h"

#include "solver/filters/builders/endings.h"
#include "solver/tables/table_set.h"
#include "solver/vector/dispatch.h"

#include <string.h>

enum { SETS_PER_BLOCK = 32, SETS_MAX = 8 * SETS_PER_BLOCK, ALL_SLOTS = (1 << ORBIT_SLOTS_MAX) - 1 };

typedef struct {
    EndingSearch search;
    const CentreTable *table;
    WingSplitFilter *filter;
    int used; // blocks of the filter's `more`
    bool is_full;
    int count; // of the present cell's sets
    uint32_t sets[SETS_MAX + 1];
} WingSplitBuilder;

// Adds, for each axis, the set of slots that an ending takes to the high slots, unless it is known.
static void add_sets(void *context, const Node *end)
{
    WingSplitBuilder *builder = context;
    for (int axis = 0; axis < AXIS_COUNT && builder->count <= SETS_MAX; axis++) {
        if (!(MOVES_WIDE >> end->move & 1) && end->move / 9 != axis)
            continue;
        uint32_t set = 0;
        for (int slot = 0; slot < ORBIT_SLOTS_MAX; slot++)
            set |= (builder->table->high[axis] >> end->pieces.at[slot] & 1) << slot;
        builder->sets[builder->count] = set ^= set & 1 ? ALL_SLOTS : 0; // either half will do
        int known = 0;
        while (builder->sets[known] != set)
            known++;
        builder->count += known == builder->count;
    }
}

// Inserts a cell into the filter, with the sets that have been gathered for it.
static void insert_cell(WingSplitBuilder *builder, TableCell cell)
{
    WingSplitFilter *filter = builder->filter;
    size_t slot = cell_slot(cell, WING_SPLIT_SLOTS);
    while (filter->cells[slot].key)
        slot = (slot + 1) % WING_SPLIT_SLOTS;
    const bool too_many = builder->count > SETS_MAX;
    const int more = too_many ? 0 : (builder->count - 1) / SETS_PER_BLOCK;
    WingSplitCell *own = &filter->cells[slot];
    *own = (WingSplitCell){.key = cell_key(cell),
                           .more = (uint32_t)builder->used,
                           .more_count = (uint32_t)more,
                           .has_too_many = too_many};
    builder->used += more;
    builder->is_full |= builder->used > WING_SPLIT_MORE_BLOCKS;
    for (int i = 0; i < builder->count && !too_many && !builder->is_full; i++) {
        WingSplitBlock *block = i < SETS_PER_BLOCK
                                    ? &own->first
                                    : &filter->more[own->more + (uint32_t)i / SETS_PER_BLOCK - 1];
        for (int wing = 0; wing < ORBIT_SLOTS_MAX; wing++)
            block->sets_with[wing] |= (builder->sets[i] >> wing & 1) << i % SETS_PER_BLOCK;
    }
}

static void add_cells(void *context, int distance, int row, const uint16_t *columns, int count)
{
    WingSplitBuilder *builder = context;
    const CentreTable *table = builder->table;
    for (int i = 0; i < count && distance >= ENDING_LEAST_DISTANCE; i++) {
        Node node = {
            .cell = {(uint16_t)row, columns[i]}, .distance = (uint8_t)distance, .move = MOVE_NONE};
        for (int bit = 0; bit < 16; bit++)
            node.lanes.at[table->other_slots[row][bit]] =
                table->partition_slots[columns[i] / 2] >> bit & 1 ? 0xff : 0;
        for (uint8_t slot = 0; slot < ORBIT_SLOTS_MAX; slot++)
            node.pieces.at[slot] = slot;
        builder->count = 0;
        endings_visit(&builder->search, &node);
        insert_cell(builder, node.cell);
    }
}

bool wing_split_filter_build(void *filter, const void *tables, const Progress *progress,
                             Error *error)
{
    (void)progress;
    WingSplitFilter *own = filter;
    const CentreTable *table = ((const Tables *)tables)->centres;
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        memcpy(own->wing_under[symmetry].at,
               slot_map_of_symmetry(4, ORBIT_WINGS, (Symmetry)symmetry).slot, ORBIT_SLOTS_MAX);
    WingSplitBuilder builder = {.table = table, .filter = own};
    builder.search = (EndingSearch){.tables = tables,
                                    .expander = &kernels_fastest()->centres,
                                    .distances = (const uint8_t *)table->distances,
                                    .moves = MOVES_ALL,
                                    .last_moves = MOVES_ALL & ~MOVES_HALF,
                                    .on_ending = add_sets,
                                    .context = &builder};
    const CoordinateSpace space = centre_space(table);
    if (!pruning_table_visit_near(&space, ENDING_MOVES, add_cells, &builder, error))
        return false;
    if (builder.is_full)
        return FAIL(error, ERROR_FAILED, "internal fault: the wing-split filter is too small");
    return true;
}

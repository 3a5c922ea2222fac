// The builder of stage 3's phase-5 filter, which solver/filters/phase5_filter.h describes.
#include "solver/filters/builders/builders.h"

#include "solver/filters/builders/endings.h"
#include "solver/tables/table_set.h"
#include "solver/vector/dispatch.h"

#include <string.h>

typedef struct {
    EndingSearch search;
    Phase5Filter *filter;
    int used; // of the filter's `endings`, by earlier cells
    int count; // of the present cell's endings
    bool is_full;
} Phase5FilterBuilder;

// Adds an ending's permutation of the pieces, unless the present cell has it already.
static void add_ending(void *context, const Node *end)
{
    Phase5FilterBuilder *builder = context;
    Lanes *own = builder->filter->endings + builder->used;
    for (int i = 0; i < builder->count; i++)
        if (memcmp(own[i].at, end->pieces.at, 8) == 0 &&
            memcmp(own[i].at + 16, end->pieces.at + 16, EDGE_COUNT) == 0)
            return;
    builder->is_full |= builder->used + builder->count == PHASE5_FILTER_ENDINGS;
    if (!builder->is_full)
        own[builder->count++] = end->pieces;
}

static void add_cells(void *context, int distance, int row, const uint16_t *columns, int count)
{
    Phase5FilterBuilder *builder = context;
    Phase5Filter *filter = builder->filter;
    for (int i = 0; i < count && distance >= ENDING_LEAST_DISTANCE; i++) {
        const Node node = {.pieces = filter->source_under[0],
                           .cell = {(uint16_t)row, columns[i]},
                           .distance = (uint8_t)distance,
                           .move = MOVE_NONE};
        builder->count = 0;
        endings_visit(&builder->search, &node);
        size_t slot = cell_slot(node.cell, PHASE5_FILTER_SLOTS);
        while (filter->cells[slot].key)
            slot = (slot + 1) % PHASE5_FILTER_SLOTS;
        filter->cells[slot] = (Phase5FilterCell){cell_key(node.cell), (uint16_t)builder->used,
                                                 (uint16_t)builder->count};
        builder->used += builder->count;
    }
}

bool phase5_filter_build(void *filter, const void *tables, const Progress *progress, Error *error)
{
    (void)progress;
    Phase5Filter *own = filter;
    const OrientationTable *table = ((const Tables *)tables)->orientation;
    for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
        for (int half = 0; half < 2; half++) {
            const OrbitKind kind = half ? ORBIT_EDGES : ORBIT_CORNERS;
            const SlotMap map = slot_map_of_symmetry(3, kind, table->symmetries[i]);
            for (uint8_t slot = 0; slot < orbit_of(3, kind)->slots; slot++) {
                own->source_under[i].at[16 * half + map.slot[slot]] = slot;
                own->name_under[i].at[16 * half + slot] = map.slot[slot];
            }
        }
    Phase5FilterBuilder builder = {.filter = own};
    builder.search = (EndingSearch){.tables = tables,
                                    .expander = &kernels_fastest()->orientation,
                                    .distances = (const uint8_t *)table->distances,
                                    .moves = MOVES_OUTER,
                                    .last_moves = MOVES_OUTER & ~MOVES_DOMINO,
                                    .on_ending = add_ending,
                                    .context = &builder};
    const CoordinateSpace space = orientation_space(table);
    if (!pruning_table_visit_near(&space, ENDING_MOVES, add_cells, &builder, error))
        return false;
    if (builder.is_full)
        return FAIL(error, ERROR_FAILED, "internal fault: the phase-5 filter is too small");
    return true;
}

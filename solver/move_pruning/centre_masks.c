// The builder of stage 1's move-pruning tables. It visits the cells within a radius of the goal,
// and inserts their codes.
#include "solver/move_pruning/centre_masks.h"

typedef struct {
    CentreMaskTable *mask_table;
    const CentreTable *table;
    const CoordinateSpace *space;
    const Progress *progress;
    int radius;
} CentreMaskBuilder;

static void insert_cells(void *context, int distance, int row, const uint16_t *columns, int count)
{
    const CentreMaskBuilder *builder = context;
    CentreMaskTable *mask_table = builder->mask_table;
    uint64_t codes[PRUNING_BATCH];
    move_masks_encode(builder->space, MOVES_ALL, builder->table->distances, row, columns, count,
                      codes);
    for (int i = 0; i < count; i++) {
        const uint64_t key = centre_masks_key((TableCell){(uint16_t)row, columns[i]});
        size_t slot = centre_masks_slot(mask_table, key);
        while (mask_table->entries[slot])
            slot = slot + 1 < mask_table->slots ? slot + 1 : 0;
        mask_table->entries[slot] = key << CUT_BITS * CUT_COUNT | codes[i];
    }
    if (distance == builder->radius)
        builder->progress->report(builder->progress->context, (double)row / CENTRE_ROWS);
}

static bool build(CentreMaskTable *mask_table, const CentreTable *table, int radius, uint64_t slots,
                  const Progress *progress, Error *error)
{
    mask_table->slots = slots;
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        mask_decoder_init(&mask_table->decoders[symmetry], MOVES_ALL, (Symmetry)symmetry);
    const CoordinateSpace space = centre_space(table);
    CentreMaskBuilder builder = {.mask_table = mask_table,
                                 .table = table,
                                 .space = &space,
                                 .progress = progress,
                                 .radius = radius};
    return pruning_table_visit_near(&space, radius, insert_cells, &builder, error);
}

bool centre_masks_build_inner(void *mask_table, const void *source, const Progress *progress,
                              Error *error)
{
    return build(mask_table, source, INNER_RADIUS, INNER_SLOTS, progress, error);
}

bool centre_masks_build_outer(void *mask_table, const void *source, const Progress *progress,
                              Error *error)
{
    return build(mask_table, source, OUTER_RADIUS, OUTER_SLOTS, progress, error);
}

// The builder of phase 4's move-pruning table. It encodes the rows on all cores.
#include "solver/move_pruning/orientation_masks.h"

#include "common/base/cancel.h"
#include "common/base/workers.h"

#include <stdatomic.h>

typedef struct {
    OrientationMaskTable *mask_table;
    const OrientationTable *table;
    uint16_t columns[ORIENTATION_COLUMNS];
    atomic_int next_row;
} OrientationMaskBuilder;

static bool encode_next_row(OrientationMaskBuilder *builder)
{
    const int row = atomic_fetch_add(&builder->next_row, 1);
    if (row >= ORIENTATION_ROWS)
        return false;
    const CoordinateSpace space = orientation_space(builder->table);
    uint64_t codes[ORIENTATION_COLUMNS];
    move_masks_encode(&space, MOVES_OUTER, builder->table->distances, row, builder->columns,
                      ORIENTATION_COLUMNS, codes);
    for (int column = 0; column < ORIENTATION_COLUMNS; column++)
        memcpy(builder->mask_table->codes[row][column], &codes[column], ORIENTATION_CODE_BYTES);
    return true;
}

static void encode_rows(void *builder)
{
    while (encode_next_row(builder)) {
    }
}

bool orientation_masks_build(void *mask_table, const void *source, const Progress *progress,
                             Error *error)
{
    OrientationMaskBuilder builder = {.mask_table = mask_table, .table = source};
    for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
        mask_decoder_init(&builder.mask_table->decoders[i], MOVES_OUTER,
                          builder.table->symmetries[i]);
    for (uint16_t column = 0; column < ORIENTATION_COLUMNS; column++)
        builder.columns[column] = column;
    Workers helpers;
    workers_start(&helpers, workers_available() - 1, encode_rows, &builder, &(Error){0});
    while (cancel_check(NULL) && encode_next_row(&builder))
        progress->report(progress->context,
                         atomic_load(&builder.next_row) / (double)(ORIENTATION_ROWS + WORKERS_MAX));
    atomic_store(&builder.next_row, ORIENTATION_ROWS); // leaves the helpers none
    workers_join(&helpers);
    return cancel_check(error);
}

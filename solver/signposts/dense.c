// Codes the rows on all cores.
#include "solver/signposts/dense.h"

#include "common/base/cancel.h"
#include "common/base/workers.h"

#include <stdatomic.h>

typedef struct {
    OrientationPosts *posts;
    const OrientationTable *table;
    uint16_t columns[ORIENTATION_COLUMNS];
    atomic_int next_row;
} Coder;

static bool code_next_row(Coder *coder)
{
    const int row = atomic_fetch_add(&coder->next_row, 1);
    if (row >= ORIENTATION_ROWS)
        return false;
    const DistanceSpace space = orientation_space(coder->table);
    uint64_t codes[ORIENTATION_COLUMNS];
    bearings_code(&space, MOVES_OUTER, coder->table->distances, row, coder->columns,
                  ORIENTATION_COLUMNS, codes);
    for (int column = 0; column < ORIENTATION_COLUMNS; column++)
        memcpy(coder->posts->codes[row][column], &codes[column], ORIENTATION_CODE_BYTES);
    return true;
}

static void code_rows(void *coder)
{
    while (code_next_row(coder)) {
    }
}

bool orientation_posts_build(void *posts, const void *source, const Progress *progress,
                             Error *error)
{
    Coder coder = {.posts = posts, .table = source};
    for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
        compass_init(&coder.posts->compasses[i], MOVES_OUTER, coder.table->symmetries[i]);
    for (uint16_t column = 0; column < ORIENTATION_COLUMNS; column++)
        coder.columns[column] = column;
    Workers helpers;
    workers_start(&helpers, workers_available() - 1, code_rows, &coder, &(Error){0});
    while (cancel_check(NULL) && code_next_row(&coder))
        progress->report(progress->context,
                         atomic_load(&coder.next_row) / (double)(ORIENTATION_ROWS + WORKERS_MAX));
    atomic_store(&coder.next_row, ORIENTATION_ROWS); // leaves the helpers none
    workers_join(&helpers);
    return cancel_check(error);
}

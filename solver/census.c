// The census of a puzzle. It builds the puzzle's whole pruning table, and counts the cells.
#include "solver/census.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "solver/pruning_tables/small_puzzles/domino.h"
#include "solver/pruning_tables/small_puzzles/pocket.h"

#include <string.h>

enum { CELLS = DOMINO_PLAIN_ROWS * DOMINO_COLUMNS };

typedef struct {
    const Progress *whole;
    Metric metric;
} MetricProgress;

// Reports one metric's progress as a part of the whole.
static void report_metric_progress(void *context, double fraction)
{
    const MetricProgress *part = context;
    part->whole->report(part->whole->context, ((int)part->metric + fraction) / METRIC_COUNT);
}

bool census_of_domino(DominoCensus *census, const Progress *progress, Error *error)
{
    *census = (DominoCensus){0};
    uint8_t(*distances)[CELLS] = memory_new(METRIC_COUNT, CELLS, error);
    uint8_t weights[DOMINO_PLAIN_ROWS];
    bool ok = distances != NULL;
    for (Metric metric = METRIC_HALF_TURN; ok && metric < METRIC_COUNT; metric++) {
        const int64_t start_ns = clock_real_ns();
        const Progress part = {report_metric_progress, &(MetricProgress){progress, metric}};
        ok = domino_measure_all(metric, distances[metric], weights, progress ? &part : NULL, error);
        census->metric_ns[metric] = clock_real_ns() - start_ns;
    }
    for (size_t cell = 0; ok && cell < CELLS; cell++)
        census->counts[distances[METRIC_HALF_TURN][cell]][distances[METRIC_QUARTER_TURN][cell]] +=
            weights[cell / DOMINO_COLUMNS];
    free(distances);
    return ok;
}

bool census_of_pocket(uint32_t counts[DISTANCE_LEVELS], Error *error)
{
    PocketTable *table = memory_new(1, sizeof *table, error);
    const bool ok = table && pocket_table_build(table, NULL, error);
    if (ok)
        memcpy(counts, table->counts, sizeof table->counts);
    free(table);
    return ok;
}

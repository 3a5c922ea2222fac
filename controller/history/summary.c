// The figures over all attempts of one kind, in one pass.
#include "common/base/memory.h"
#include "common/puzzle/text/names.h"
#include "controller/history/averages.h"
#include "controller/history/database.h"
#include "controller/history/kind.h"

#include <math.h>
#include <string.h>

static const char *const SPLITS[] = {"total", "scan", "think", "move", "turning", "sliding"};

typedef struct {
    int length;
    int32_t best;
} RollingAverage;

typedef struct {
    bool has_bests;
    int64_t attempts, solved, best_id;
    int32_t best;
    int64_t sums[COUNT_OF(SPLITS)];
    int32_t recent[AVERAGE_LONGEST + 1]; // the latest first
    RollingAverage averages[2];
} SummaryTotals;

// Adds one attempt to the totals. It is an aggregate function of SQL, which is far quicker than
// fetching the rows. A scan without an index gives them in order.
static void add_row(sqlite3_context *context, int count, sqlite3_value **row)
{
    (void)count;
    SummaryTotals *totals = sqlite3_user_data(context);
    const bool solved = sqlite3_value_int(row[1]);
    const int32_t result = solved ? sqlite3_value_int(row[2]) : RESULT_DNF;
    totals->attempts++;
    totals->solved += solved;
    for (int i = 0; solved && i < (int)COUNT_OF(SPLITS); i++)
        totals->sums[i] += sqlite3_value_int(row[2 + i]);
    if (result < totals->best) {
        totals->best = result;
        totals->best_id = sqlite3_value_int64(row[0]);
    }
    memmove(totals->recent + 1, totals->recent, AVERAGE_LONGEST * sizeof result);
    totals->recent[0] = result;
    // An average can fall only when a result is better than the one that it pushes out.
    for (RollingAverage *rolling = totals->averages; rolling < totals->averages + 2; rolling++)
        if (totals->attempts == rolling->length ||
            (totals->attempts > rolling->length && result < totals->recent[rolling->length])) {
            const int32_t average = average_of(totals->recent, rolling->length);
            rolling->best = average < rolling->best ? average : rolling->best;
        }
}

static void end_rows(sqlite3_context *context)
{
    sqlite3_result_null(context);
}

static json_t *result_json(int32_t ms)
{
    return ms == RESULT_DNF ? json_string("DNF") : json_integer(ms);
}

static json_t *rolling_json(const SummaryTotals *totals, const RollingAverage *rolling)
{
    return totals->attempts < rolling->length
               ? json_null()
               : json_pack("{so so}", "current",
                           result_json(average_of(totals->recent, rolling->length)), "best",
                           totals->has_bests ? result_json(rolling->best) : json_null());
}

static json_t *totals_json(const SummaryTotals *totals, const json_t *values)
{
    json_t *means = totals->solved ? json_object() : json_null();
    for (size_t i = 0; totals->solved && i < COUNT_OF(SPLITS); i++)
        json_object_set_new(
            means, SPLITS[i],
            json_integer(llround((double)totals->sums[i] / (double)totals->solved)));
    return json_pack(
        "{sO ss sI sI so so so so so}", "kind", json_object_get(values, "kind"), "puzzle",
        puzzle_name((Puzzle)json_integer_value(json_object_get(values, "size"))), "attempts",
        (json_int_t)totals->attempts, "solved", (json_int_t)totals->solved, "success_rate",
        totals->attempts ? json_real((double)totals->solved / (double)totals->attempts)
                         : json_null(),
        "best",
        totals->solved && totals->has_bests
            ? json_pack("{sI si}", "id", (json_int_t)totals->best_id, "ms", totals->best)
            : json_null(),
        "mean_ms", means, "average_of_5", rolling_json(totals, &totals->averages[0]),
        "average_of_12", rolling_json(totals, &totals->averages[1]));
}

void history_add_averages(json_t *records)
{
    int32_t recent[AVERAGE_LONGEST] = {0}; // the latest first
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const json_t *total = json_object_get(json_object_get(record, "ms"), "total");
        memmove(recent + 1, recent, sizeof recent - sizeof *recent);
        recent[0] = json_is_true(json_object_get(record, "solved"))
                        ? (int32_t)json_integer_value(total)
                        : RESULT_DNF;
        if (i + 1 >= 5)
            json_object_set_new(record, "average_of_5", result_json(average_of(recent, 5)));
        if (i + 1 >= AVERAGE_LONGEST)
            json_object_set_new(record, "average_of_12",
                                result_json(average_of(recent, AVERAGE_LONGEST)));
    }
}

static void note_kind(void *values, json_t *record)
{
    json_object_set(values, "kind", json_object_get(record, "kind"));
    const char *puzzle = json_string_value(json_object_get(record, "puzzle"));
    json_object_set_new(values, "size", json_integer(puzzle ? puzzle_from_name(puzzle) : 0));
}

// `values` has the kind, the size and the id of the live attempt.
static bool add_up(History *history, const json_t *values, SummaryTotals *totals, Error *error)
{
    static const char sql[] =
        "SELECT tally(id, solved, total_ms, scan_ms, think_ms, move_ms, turning_ms, sliding_ms)"
        " FROM attempts NOT INDEXED WHERE kind = :kind AND size = :size AND id != :live";
    const int columns = 2 + COUNT_OF(SPLITS);
    sqlite3_create_function(history->database, "tally", columns, SQLITE_UTF8, totals, NULL, add_row,
                            end_rows);
    const bool ok = database_run(history, sql, values, error);
    sqlite3_create_function(history->database, "tally", columns, SQLITE_UTF8, NULL, NULL, NULL,
                            NULL);
    return ok;
}

json_t *history_summary(History *history, const char *kind, int size, Error *error)
{
    json_t *values =
        json_pack("{ss si sI}", "kind", kind ? kind : "real", "size", size ? size : SIZE_DEFAULT,
                  "live", (json_int_t)database_live_id(history));
    const HistoryQuery latest = {.kind = kind, .last = 1, .size = size};
    SummaryTotals totals = {.best = RESULT_DNF,
                            .averages = {{5, RESULT_DNF}, {AVERAGE_LONGEST, RESULT_DNF}}};
    json_t *summary = NULL;
    if ((!kind || !size) && !history_each(history, &latest, note_kind, values, error))
        goto end;
    if (!add_up(history, values, &totals, error))
        goto end;
    totals.has_bests = !attempt_kind_is_unconfirmed(
        attempt_kind_named(json_string_value(json_object_get(values, "kind"))));
    summary = totals_json(&totals, values);
    if (!summary)
        error_record(error, ERROR_FAILED, "out of memory");
end:
    json_decref(values);
    return summary;
}

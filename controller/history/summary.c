// The figures over all attempts of one kind, in one pass.
#include "common/base/memory.h"
#include "controller/history/averages.h"
#include "controller/history/database.h"

#include <math.h>
#include <string.h>

static const char *const SPLITS[] = {"total", "scan", "think", "move", "turning", "sliding"};

typedef struct {
    int length;
    int32_t current, best;
} Rolling;

typedef struct {
    int64_t attempts, solved, best_id;
    int32_t best;
    int64_t sums[COUNT_OF(SPLITS)];
    int32_t recent[AVERAGE_LONGEST]; // the latest first
    Rolling averages[2];
} Tally;

static void add_row(Tally *tally, sqlite3_stmt *row)
{
    const bool solved = sqlite3_column_int(row, 1);
    const int32_t result = solved ? sqlite3_column_int(row, 2) : RESULT_DNF;
    tally->attempts++;
    tally->solved += solved;
    for (int i = 0; solved && i < (int)COUNT_OF(SPLITS); i++)
        tally->sums[i] += sqlite3_column_int(row, 2 + i);
    if (result < tally->best) {
        tally->best = result;
        tally->best_id = sqlite3_column_int64(row, 0);
    }
    memmove(tally->recent + 1, tally->recent, (AVERAGE_LONGEST - 1) * sizeof result);
    tally->recent[0] = result;
    for (Rolling *rolling = tally->averages;
         rolling < tally->averages + 2 && rolling->length <= tally->attempts; rolling++) {
        rolling->current = average_of(tally->recent, rolling->length);
        rolling->best = rolling->current < rolling->best ? rolling->current : rolling->best;
    }
}

static json_t *result_json(int32_t ms)
{
    return ms == RESULT_DNF ? json_string("DNF") : json_integer(ms);
}

static json_t *rolling_json(const Tally *tally, const Rolling *rolling)
{
    return tally->attempts < rolling->length
               ? json_null()
               : json_pack("{so so}", "current", result_json(rolling->current), "best",
                           result_json(rolling->best));
}

static json_t *tally_json(const Tally *tally, const char *kind)
{
    json_t *means = tally->solved ? json_object() : json_null();
    for (size_t i = 0; tally->solved && i < COUNT_OF(SPLITS); i++)
        json_object_set_new(means, SPLITS[i],
                            json_integer(llround((double)tally->sums[i] / (double)tally->solved)));
    return json_pack(
        "{ss sI sI so so so so so}", "kind", kind, "attempts", (json_int_t)tally->attempts,
        "solved", (json_int_t)tally->solved, "success_rate",
        tally->attempts ? json_real((double)tally->solved / (double)tally->attempts) : json_null(),
        "best",
        tally->solved ? json_pack("{sI si}", "id", (json_int_t)tally->best_id, "ms", tally->best)
                      : json_null(),
        "mean_ms", means, "average_of_5", rolling_json(tally, &tally->averages[0]), "average_of_12",
        rolling_json(tally, &tally->averages[1]));
}

static void note_kind(void *values, json_t *record)
{
    json_object_set(values, "kind", json_object_get(record, "kind"));
}

json_t *history_summary(History *history, const char *kind, Error *error)
{
    json_t *values = json_pack("{ss sI}", "kind", kind ? kind : "real", "live",
                               (json_int_t)database_live_id(history));
    sqlite3_stmt *statement =
        kind || history_each(history, &(HistoryQuery){.last = 1}, note_kind, values, error)
            ? database_prepare(
                  history,
                  "SELECT id, solved, total_ms, scan_ms, think_ms, move_ms, turning_ms, sliding_ms "
                  "FROM attempts WHERE kind = :kind AND id != :live ORDER BY id",
                  values, error)
            : NULL;
    Tally tally = {.best = RESULT_DNF,
                   .averages = {{5, 0, RESULT_DNF}, {AVERAGE_LONGEST, 0, RESULT_DNF}}};
    int status = SQLITE_DONE;
    while (statement && (status = sqlite3_step(statement)) == SQLITE_ROW)
        add_row(&tally, statement);
    json_t *summary = NULL;
    if (statement && database_end(history, statement, status, error) &&
        !(summary = tally_json(&tally, json_string_value(json_object_get(values, "kind")))))
        error_record(error, ERROR_FAILED, "out of memory");
    json_decref(values);
    return summary;
}

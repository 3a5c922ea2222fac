// The figures over all attempts of one set-up, in one pass.
#include "common/base/memory.h"
#include "common/puzzle/text/names.h"
#include "controller/history/figures/averages.h"
#include "controller/history/kind.h"
#include "controller/history/storage/database.h"

#include <math.h>
#include <string.h>

static const char *const SPLITS[] = {"total", "scan", "think", "move", "turning", "sliding"};

// The columns that add_row gets. The splits come last.
enum { ROW_ID, ROW_IS_SELECTED, ROW_COUNTS, ROW_SOLVED, ROW_SPLITS };

typedef struct {
    int32_t ms;
    int64_t id; // of the attempt that set it
    bool beat_another;
} BestResult;

typedef struct {
    const char *name;
    int length;
    BestResult best;
} RollingAverage;

typedef struct {
    bool has_bests;
    int64_t attempts, solved, not_counted, latest_id;
    BestResult best, overall_best;
    int64_t sums[COUNT_OF(SPLITS)];
    int32_t recent[AVERAGE_LONGEST + 1]; // the latest first
    RollingAverage averages[2];
} SummaryTotals;

static void offer(BestResult *best, int32_t ms, int64_t id)
{
    if (ms < best->ms)
        *best = (BestResult){ms, id, best->ms != RESULT_DNF};
}

// Adds one attempt to the totals. It is an aggregate function of SQL, which is far quicker than
// fetching the rows. A scan without an index gives them in order.
static void add_row(sqlite3_context *context, int count, sqlite3_value **row)
{
    (void)count;
    SummaryTotals *totals = sqlite3_user_data(context);
    const int64_t id = sqlite3_value_int64(row[ROW_ID]);
    const bool counts = sqlite3_value_int(row[ROW_COUNTS]);
    const bool solved = sqlite3_value_int(row[ROW_SOLVED]);
    const int32_t result = solved ? sqlite3_value_int(row[ROW_SPLITS]) : RESULT_DNF;
    if (counts)
        offer(&totals->overall_best, result, id);
    if (!sqlite3_value_int(row[ROW_IS_SELECTED]))
        return;
    totals->latest_id = id;
    totals->not_counted += !counts;
    if (!counts)
        return;
    totals->attempts++;
    totals->solved += solved;
    for (int i = 0; solved && i < (int)COUNT_OF(SPLITS); i++)
        totals->sums[i] += sqlite3_value_int(row[ROW_SPLITS + i]);
    offer(&totals->best, result, id);
    memmove(totals->recent + 1, totals->recent, AVERAGE_LONGEST * sizeof result);
    totals->recent[0] = result;
    // An average can fall only when a result is better than the one that it pushes out.
    for (RollingAverage *rolling = totals->averages; rolling < totals->averages + 2; rolling++)
        if (totals->attempts == rolling->length ||
            (totals->attempts > rolling->length && result < totals->recent[rolling->length]))
            offer(&rolling->best, average_of(totals->recent, rolling->length), id);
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
                           totals->has_bests ? result_json(rolling->best.ms) : json_null());
}

static json_t *best_json(const SummaryTotals *totals, const BestResult *best)
{
    if (!totals->has_bests || best->ms == RESULT_DNF)
        return json_null();
    return json_pack("{sI si}", "id", (json_int_t)best->id, "ms", best->ms);
}

static void add_if_new(const SummaryTotals *totals, const BestResult *best, const char *name,
                       json_t *names)
{
    if (totals->has_bests && best->beat_another && best->id == totals->latest_id)
        json_array_append_new(names, json_string(name));
}

static json_t *totals_json(const SummaryTotals *totals, const HistoryQuery *query)
{
    json_t *means = totals->solved ? json_object() : json_null();
    for (size_t i = 0; totals->solved && i < COUNT_OF(SPLITS); i++)
        json_object_set_new(
            means, SPLITS[i],
            json_integer(llround((double)totals->sums[i] / (double)totals->solved)));
    json_t *summary = json_pack(
        "{ss ss sI sI sI so so so so}", "kind", query->kind, "puzzle",
        puzzle_name((Puzzle)query->size), "attempts", (json_int_t)totals->attempts, "solved",
        (json_int_t)totals->solved, "not_counted", (json_int_t)totals->not_counted, "success_rate",
        totals->attempts ? json_real((double)totals->solved / (double)totals->attempts)
                         : json_null(),
        "best", best_json(totals, &totals->best), "overall_best",
        best_json(totals, &totals->overall_best), "mean_ms", means);
    json_t *new_bests = json_array();
    add_if_new(totals, &totals->best, "single", new_bests);
    for (const RollingAverage *each = totals->averages; each < totals->averages + 2; each++) {
        json_object_set_new(summary, each->name, rolling_json(totals, each));
        add_if_new(totals, &each->best, each->name, new_bests);
    }
    json_object_set_new(summary, "new_best", new_bests);
    return summary;
}

// The latest records, each with the averages that end with it.
typedef struct {
    json_t *records;
    int counted;
    int32_t recent[AVERAGE_LONGEST]; // the latest first
} RecordList;

static void list_record(void *context, json_t *record)
{
    RecordList *list = context;
    json_array_append(list->records, record);
    if (!json_is_true(json_object_get(record, "counts")))
        return;
    const json_t *total = json_object_get(json_object_get(record, "ms"), "total");
    memmove(list->recent + 1, list->recent, sizeof list->recent - sizeof *list->recent);
    list->recent[0] = json_is_true(json_object_get(record, "solved"))
                          ? (int32_t)json_integer_value(total)
                          : RESULT_DNF;
    if (++list->counted >= 5)
        json_object_set_new(record, "average_of_5", result_json(average_of(list->recent, 5)));
    if (list->counted >= AVERAGE_LONGEST)
        json_object_set_new(record, "average_of_12",
                            result_json(average_of(list->recent, AVERAGE_LONGEST)));
}

// Narrows a query to the kind, the puzzle and the set-up of a record.
static void narrow_to(void *context, json_t *record)
{
    HistoryQuery *query = context;
    const AttemptKind kind = attempt_kind_named(json_string_value(json_object_get(record, "kind")));
    const char *puzzle = json_string_value(json_object_get(record, "puzzle"));
    query->kind = kind < ATTEMPT_KIND_COUNT ? attempt_kind_name(kind) : NULL;
    query->size = puzzle ? (int)puzzle_from_name(puzzle) : 0;
    query->setup = json_integer_value(json_object_get(record, "setup"));
}

static bool add_up(History *history, const HistoryQuery *query, SummaryTotals *totals, Error *error)
{
    static const char sql[] =
        "SELECT tally(id, " OF_THE_SETUP ", " COUNTS ", solved, total_ms, scan_ms, think_ms,"
        " move_ms, turning_ms, sliding_ms) FROM attempts NOT INDEXED"
        " WHERE kind = :kind AND size = :size AND started AND id != :live";
    const int columns = ROW_SPLITS + COUNT_OF(SPLITS);
    json_t *values = database_query_values(history, query);
    sqlite3_create_function(history->database, "tally", columns, SQLITE_UTF8, totals, NULL, add_row,
                            end_rows);
    const bool ok = database_run(history, sql, values, error);
    sqlite3_create_function(history->database, "tally", columns, SQLITE_UTF8, NULL, NULL, NULL,
                            NULL);
    json_decref(values);
    return ok;
}

json_t *history_summary(History *history, const HistoryQuery *query, bool of_all_setups,
                        Error *error)
{
    HistoryQuery latest = *query;
    HistoryQuery narrowed = *query;
    latest.last = 1;
    if (!history_each(history, &latest, narrow_to, &narrowed, error))
        return NULL;
    narrowed.kind = narrowed.kind ? narrowed.kind : attempt_kind_name(ATTEMPT_REAL);
    narrowed.size = narrowed.size ? narrowed.size : SIZE_DEFAULT;
    narrowed.setup = of_all_setups ? 0 : narrowed.setup;
    const BestResult none = {.ms = RESULT_DNF};
    SummaryTotals totals = {
        .has_bests = !attempt_kind_is_unconfirmed(attempt_kind_named(narrowed.kind)),
        .best = none,
        .overall_best = none,
        .averages = {{"average_of_5", 5, none}, {"average_of_12", AVERAGE_LONGEST, none}}};
    RecordList list = {.records = json_array()};
    json_t *setup =
        narrowed.setup ? history_describe_setup(history, narrowed.setup, error) : json_null();
    json_t *summary = NULL;
    if (setup && add_up(history, &narrowed, &totals, error) &&
        history_each(history, &narrowed, list_record, &list, error)) {
        summary = totals_json(&totals, &narrowed);
        if (json_object_set(summary, "setup", setup) != 0)
            error_record(error, ERROR_FAILED, "out of memory");
        json_object_set(summary, "last", list.records);
    }
    json_decref(setup);
    json_decref(list.records);
    return summary;
}

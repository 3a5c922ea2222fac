// The set-ups of a history, each with its mean time and its failure rate, and their comparison.
#include "common/base/io/text.h"
#include "controller/history/figures/uncertainty.h"
#include "controller/history/storage/database.h"

#include <math.h>

// A rig's `revision` counts the machines that have had its name. A set-up `names_search` if another
// differs from it only in the search.
static const char DESCRIBE[] =
    "SELECT id, kind, size || 'x' || size || 'x' || size AS puzzle, rig,"
    " (SELECT count(DISTINCT machine) FROM setups WHERE rig = own.rig AND size = own.size AND id <="
    " (SELECT min(id) FROM setups WHERE (rig, size, machine) = (own.rig, own.size, own.machine)))"
    " AS revision, speed, tolerance, time, threads, nullif(label, '') AS label,"
    " (SELECT count(*) > 1 FROM setups WHERE (kind, size, machine, speed, tolerance, label) ="
    " (own.kind, own.size, own.machine, own.speed, own.tolerance, own.label)) AS names_search"
    " FROM setups AS own WHERE id = :setup";

static const char ADD_UP[] =
    "SELECT setup, total(counts) AS attempts, total(counts AND solved) AS solved,"
    " total(NOT counts) AS not_counted, total(ms) AS sum, total(1.0 * ms * ms) AS sum_of_squares,"
    " min(iif(kind LIKE '%unconfirmed', NULL, ms)) AS best_ms"
    " FROM (SELECT *, " COUNTS " AS counts, iif(solved AND " COUNTS ", total_ms, NULL) AS ms"
    " FROM attempts WHERE id > :after AND " OF_THE_QUERY ") GROUP BY setup";

static json_int_t integer_of(const json_t *object, const char *key)
{
    return (json_int_t)json_number_value(json_object_get(object, key));
}

static json_t *name_of(const json_t *setup)
{
    const char *label = json_string_value(json_object_get(setup, "label"));
    char name[512] = "";
    text_append(name, sizeof name, "%s", json_string_value(json_object_get(setup, "rig")));
    if (integer_of(setup, "revision") > 1)
        text_append(name, sizeof name, " (revision %lld)", integer_of(setup, "revision"));
    text_append(name, sizeof name, ", %lld%% speed", integer_of(setup, "speed"));
    if (integer_of(setup, "tolerance") != 100)
        text_append(name, sizeof name, ", %lld%% tolerance", integer_of(setup, "tolerance"));
    if (integer_of(setup, "names_search"))
        text_append(name, sizeof name, ", %lld ms search on %lld thread%s",
                    integer_of(setup, "time"), integer_of(setup, "threads"),
                    integer_of(setup, "threads") == 1 ? "" : "s");
    if (label)
        text_append(name, sizeof name, ", %s", label);
    return json_string(name);
}

json_t *history_describe_setup(History *history, int64_t id, Error *error)
{
    json_t *values = json_pack("{sI}", "setup", (json_int_t)id);
    json_t *setup = database_first_row(history, DESCRIBE, values, error);
    json_decref(values);
    if (json_is_null(setup)) {
        error_record(error, ERROR_INPUT, "there is no set-up %lld", (long long)id);
        error_suggest(error, "to list them,", "history --setups");
        return NULL;
    }
    if (setup)
        json_object_set_new(setup, "name", name_of(setup));
    json_object_del(setup, "names_search");
    return setup;
}

static SampleSums times_of(const json_t *sums)
{
    return (SampleSums){integer_of(sums, "solved"), json_number_value(json_object_get(sums, "sum")),
                        json_number_value(json_object_get(sums, "sum_of_squares"))};
}

static Proportion failures_of(const json_t *sums)
{
    return (Proportion){integer_of(sums, "attempts") - integer_of(sums, "solved"),
                        integer_of(sums, "attempts")};
}

// JSON has no NAN, so json_real gives NULL for it, which becomes null here.
static json_t *estimate_json(Estimate estimate)
{
    if (isnan(estimate.value))
        return json_null();
    return json_pack("{sf so? so?}", "value", estimate.value, "low", json_real(estimate.low),
                     "high", json_real(estimate.high));
}

static json_t *figures_json(History *history, int64_t id, const json_t *sums, Error *error)
{
    json_t *setup = history_describe_setup(history, id, error);
    json_object_update_new(
        setup, json_pack("{sI sI sI sO? so so}", "attempts", integer_of(sums, "attempts"), "solved",
                         integer_of(sums, "solved"), "not_counted", integer_of(sums, "not_counted"),
                         "best_ms", json_object_get(sums, "best_ms"), "time_ms",
                         estimate_json(uncertainty_of_mean(times_of(sums))), "failure_rate",
                         estimate_json(uncertainty_of_rate(failures_of(sums)))));
    return setup;
}

static json_t *add_up(History *history, const HistoryQuery *query, Error *error)
{
    json_t *values = database_query_values(history, query);
    json_t *rows = database_rows(history, ADD_UP, values, error);
    json_decref(values);
    return rows;
}

json_t *history_setups(History *history, const HistoryQuery *query, Error *error)
{
    json_t *rows = add_up(history, query, error);
    json_t *setups = rows ? json_array() : NULL;
    for (size_t i = 0; setups && i < json_array_size(rows); i++) {
        const json_t *sums = json_array_get(rows, i);
        json_t *setup = figures_json(history, integer_of(sums, "setup"), sums, error);
        if (json_array_append_new(setups, setup) != 0) {
            json_decref(setups);
            setups = NULL;
        }
    }
    json_decref(rows);
    return setups;
}

// A difference is clear if its interval leaves out 0.
static json_t *difference_json(Estimate estimate)
{
    json_t *difference = estimate_json(estimate);
    json_object_set_new(difference, "clear", json_boolean(estimate.low > 0 || estimate.high < 0));
    return difference;
}

json_t *history_compare(History *history, const int64_t ids[2], Error *error)
{
    json_t *rows[2] = {NULL};
    json_t *setups = json_array();
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        rows[i] = add_up(history, &(HistoryQuery){.setup = ids[i]}, error);
        ok = rows[i] &&
             json_array_append_new(
                 setups, figures_json(history, ids[i], json_array_get(rows[i], 0), error)) == 0;
    }
    const json_t *first = json_array_get(rows[0], 0);
    const json_t *second = json_array_get(rows[1], 0);
    const Estimate time = uncertainty_of_mean_difference(times_of(first), times_of(second));
    const Estimate rate = uncertainty_of_rate_difference(failures_of(first), failures_of(second));
    json_t *comparison =
        ok ? json_pack("{sO s{so so}}", "setups", setups, "difference", "time_ms",
                       difference_json(time), "failure_rate", difference_json(rate))
           : NULL;
    json_decref(setups);
    json_decref(rows[0]);
    json_decref(rows[1]);
    return comparison;
}

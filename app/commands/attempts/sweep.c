// sweep: a series of attempts at each of several speeds or tolerances.
#include "app/commands/attempts/timed_series.h"
#include "app/commands/history/labels.h"
#include "app/commands/number_list.h"
#include "app/commands/parameters.h"
#include "app/core/request.h"

#include <stdlib.h>

enum { VALUES_MAX = 20, DEFAULT_COUNT = 12 };

// The values of one option of `attempt`, from the gentlest up.
typedef struct {
    const char *option;
    int count;
    int64_t percents[VALUES_MAX];
} Sweep;

static int compare_percents(const void *one, const void *other)
{
    return (int)(*(const int64_t *)one - *(const int64_t *)other);
}

static bool read_sweep(const json_t *parameters, Sweep *sweep, Error *error)
{
    if (!request_one_of(parameters, (const char *[]){"speeds", "tolerances", NULL}, true, error))
        return false;
    if (!request_one_of(parameters, (const char *[]){"speeds", "speed", NULL}, false, error))
        return false;
    const bool of_speed = request_text(parameters, "speeds");
    const NumberList list = {.what = of_speed ? "speeds" : "tolerances",
                             .least = of_speed ? 1 : 0,
                             .most = 100,
                             .longest = VALUES_MAX};
    sweep->option = of_speed ? "speed" : "tolerance";
    if (!number_list_read(&list, request_text(parameters, list.what), sweep->percents,
                          &sweep->count, error))
        return false;
    qsort(sweep->percents, (size_t)sweep->count, sizeof *sweep->percents, compare_percents);
    return true;
}

// Adds the figures of the series that has just ended, unless it made no attempt.
static void add_point(const SeriesEvents *events, int64_t percent, json_t *points)
{
    char path[PATH_MAX];
    Error ignored;
    History *history = events->done && history_default_path(path, &ignored)
                           ? history_open(path, false, &ignored)
                           : NULL;
    const HistoryQuery query = {.setup = events->setup, .after = events->first_id - 1};
    const CancelToken *token = cancel_attach(NULL); // a sweep that is stopped still has a result
    json_t *setups = history ? history_setups(history, &query, &ignored) : NULL;
    cancel_attach(token);
    json_object_set_new(json_array_get(setups, 0), "value", json_integer(percent));
    json_array_extend(points, setups);
    json_decref(setups);
    history_free(history);
}

static bool run_sweep(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Sweep sweep;
    if (!read_sweep(parameters, &sweep, error))
        return false;
    json_t *points = json_array();
    json_t *options = json_copy((json_t *)parameters);
    json_object_set_new(options, "count",
                        json_integer(request_integer(parameters, "count", DEFAULT_COUNT)));
    Random scrambler = request_random(parameters);
    bool ok = true;
    for (int i = 0; ok && i < sweep.count; i++) {
        const json_int_t percent = sweep.percents[i];
        json_object_set_new(options, sweep.option, json_integer(percent));
        SeriesEvents events = {.app = app,
                               .scrambler = scrambler,
                               .sweep = json_pack("{ss sI si si}", "of", sweep.option, "value",
                                                  percent, "index", i + 1, "count", sweep.count)};
        ok = timed_series_run(&events, options, error);
        scrambler = events.scrambler;
        json_decref(events.sweep);
        add_point(&events, percent, points);
        if (robot_is_finishing(app_robot(app)))
            break;
    }
    if (json_array_size(points))
        *result = json_pack("{ss sO}", "of", sweep.option, "points", points);
    json_decref(points);
    json_decref(options);
    return ok;
}

static const Parameter SPEEDS = {.name = "speeds",
                                 .type = PARAMETER_TEXT,
                                 .value = "LIST",
                                 .help = "in percent of full speed, such as 60,80,100"};
static const Parameter TOLERANCES = {.name = "tolerances",
                                     .type = PARAMETER_TEXT,
                                     .value = "LIST",
                                     .help = "in percent of the rig's own, such as 0,50,100"};
static const Parameter COUNT = {.name = "count",
                                .type = PARAMETER_INTEGER,
                                .value = "N",
                                .help = "attempts at each value (default 12)",
                                .least = 1,
                                .most = 1000000};

const Command COMMAND_SWEEP = {
    .name = "sweep",
    .summary = "Time a series at each of several speeds or tolerances",
    .usage = "--speeds LIST [--count N]\n--tolerances LIST [--count N]",
    .examples = "fourfold sweep --speeds 60,80,100 --count 20\n"
                "fourfold sweep --twin --rig sprint --tolerances 0,50,100 --clock virtual",
    .parameters =
        (const Parameter *const[]){&SPEEDS, &TOLERANCES, &COUNT, &PARAMETER_LABEL, &PARAMETER_NOTE,
                                   &PARAMETER_MAX_DNFS, &PARAMETER_PAUSE, &PARAMETER_SPEED,
                                   &PARAMETER_TIME, &PARAMETER_THREADS, &PARAMETER_RIG,
                                   &PARAMETER_PUZZLE, &PARAMETER_TWIN, &PARAMETER_FLAWS,
                                   &PARAMETER_SEED, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .can_pause = true,
    .handler = run_sweep,
};

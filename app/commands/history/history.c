// history: figures, lists, comparisons and exports of past attempts.
#include "app/commands/history/selection.h"
#include "app/commands/number_list.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "controller/history/evidence/folder.h"

enum { DEFAULT_LAST = 12 };

static void send_out(void *app, json_t *record)
{
    app_emit(app, json_pack("{ss sO}", "event", "result", "result", record));
}

// Also writes the attempt's evidence, unless `path` is NULL.
static bool read_one(History *history, int64_t id, const char *path, json_t **result, Error *error)
{
    json_t *record = history_record(history, id, true, error);
    const bool ok = record && (!path || evidence_write(history, record, path, error));
    *result = ok ? json_incref(record) : NULL;
    json_decref(record);
    return ok;
}

static bool compare(History *history, const char *text, json_t **result, Error *error)
{
    static const NumberList list = {.what = "set-ups", .least = 1, .most = INT32_MAX, .longest = 2};
    int64_t ids[2];
    int count = 0;
    if (!number_list_read(&list, text, ids, &count, error))
        return false;
    if (count < 2)
        return FAIL(error, ERROR_INPUT, "a comparison needs two set-ups, such as 3,4");
    return (*result = history_compare(history, ids, error)) != NULL;
}

static bool read_history(App *app, History *history, HistoryQuery *query, const json_t *parameters,
                         json_t **result, Error *error)
{
    if (request_text(parameters, "export")) {
        query->last = request_integer(parameters, "last", 0);
        query->in_full = request_chose(parameters, "export", "json");
        return history_each(history, query, send_out, app, error);
    }
    if (request_text(parameters, "compare"))
        return compare(history, request_text(parameters, "compare"), result, error);
    if (request_flag(parameters, "setups")) {
        json_t *setups = history_setups(history, query, error);
        return setups && reply_made(*result = json_pack("{so}", "setups", setups), error);
    }
    if (query->id)
        return read_one(history, query->id, request_text(parameters, "evidence"), result, error);
    query->last = request_integer(parameters, "last", DEFAULT_LAST);
    *result = history_summary(history, query, request_flag(parameters, "all-setups"), error);
    return *result != NULL;
}

static bool show_history(App *app, const json_t *parameters, json_t **result, Error *error)
{
    static const char *const tasks[] = {"export", "evidence", "setups", "compare", NULL};
    if (!request_one_of(parameters, tasks, false, error) ||
        !request_one_of(parameters, (const char *[]){"setup", "all-setups", NULL}, false, error))
        return false;
    if (request_text(parameters, "evidence") && !json_object_get(parameters, "id"))
        return FAIL(error, ERROR_INPUT, "--evidence needs the attempt's --id");
    return selection_read(read_history, app, parameters, result, error);
}

static const Parameter ALL_SETUPS = {.name = "all-setups",
                                     .type = PARAMETER_FLAG,
                                     .help = "figures over all set-ups of the kind and the puzzle"};
static const Parameter LAST = {.name = "last",
                               .type = PARAMETER_INTEGER,
                               .value = "N",
                               .help = "list or export the last N (default: list 12, export all)",
                               .least = 1,
                               .most = 10000,
                               .most_served = 500};
static const Parameter SETUPS = {.name = "setups",
                                 .type = PARAMETER_FLAG,
                                 .help = "list the set-ups, and plot time against failures"};
static const Parameter COMPARE = {.name = "compare",
                                  .type = PARAMETER_TEXT,
                                  .value = "A,B",
                                  .help = "compare two set-ups by time and failure rate"};
static const Parameter EXPORT = {.name = "export",
                                 .type = PARAMETER_CHOICE,
                                 .value = "csv|json",
                                 .help = "print a line for each attempt",
                                 .is_local = true};
static const Parameter EVIDENCE = {
    .name = "evidence",
    .type = PARAMETER_TEXT,
    .value = "PATH",
    .help = "with --id: write it and its frames to a new folder or FILE.zip, for replay",
    .is_local = true};

const Command COMMAND_HISTORY = {
    .name = "history",
    .summary = "Show best times and averages, compare set-ups, or export attempts",
    .usage = "[--setup N] [--last N]\n--setups\n--compare A,B\n--export csv|json\n"
             "--id N [--evidence PATH]",
    .examples = "fourfold history\n"
                "fourfold history --compare 3,4\n"
                "fourfold history --export csv >attempts.csv\n"
                "fourfold history --id 17 --evidence record.zip",
    .parameters =
        (const Parameter *const[]){&PARAMETER_KIND, &PARAMETER_OF_PUZZLE, &PARAMETER_SETUP,
                                   &PARAMETER_WITH_LABEL, &ALL_SETUPS, &LAST, &SETUPS, &COMPARE,
                                   &PARAMETER_ID, &EXPORT, &EVIDENCE, &PARAMETER_HISTORY_FILE,
                                   &PARAMETER_OWN, NULL},
    .is_served = true,
    .handler = show_history,
};

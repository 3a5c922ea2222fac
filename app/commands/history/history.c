// history: figures, lists and exports of past attempts.
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "controller/history/evidence/folder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_LAST = 12 };

static void keep_one(void *result, json_t *record)
{
    *(json_t **)result = json_incref(record);
}

static void add_to_list(void *list, json_t *record)
{
    json_array_append(list, record);
}

static void send_out(void *app, json_t *record)
{
    app_emit(app, json_pack("{ss sO}", "event", "result", "result", record));
}

static const char *kind_of(const json_t *parameters)
{
    const char *const *kind = (const char *const[]){"real", "practice", "simulated", NULL};
    while (*kind && !request_chose(parameters, "kind", *kind))
        kind++;
    return *kind;
}

static bool read_history(App *app, History *history, const json_t *parameters, json_t **result,
                         Error *error)
{
    HistoryQuery query = {kind_of(parameters),
                          request_integer(parameters, "id", 0),
                          request_integer(parameters, "last", 0),
                          !request_chose(parameters, "export", "csv"),
                          0,
                          0,
                          0};
    if (!request_size(parameters, &query.size, error))
        return false;
    const char *folder = request_text(parameters, "evidence");
    if (request_text(parameters, "export"))
        return history_each(history, &query, send_out, app, error);
    if (query.id) {
        const bool ok = history_each(history, &query, keep_one, result, error) &&
                        (*result || FAIL(error, ERROR_INPUT, "there is no attempt %lld",
                                         (long long)query.id)) &&
                        (!folder || evidence_write(history, *result, folder, error));
        if (!ok) {
            json_decref(*result);
            *result = NULL;
        }
        return ok;
    }
    if (!(*result = history_summary(history, query.kind, query.size, error)))
        return false;
    json_t *last = json_array();
    json_object_set_new(*result, "last", last);
    query = (HistoryQuery){.kind = request_text(*result, "kind"),
                           .last = query.last ? query.last : DEFAULT_LAST,
                           .size = (int)puzzle_from_name(request_text(*result, "puzzle"))};
    const bool ok = history_each(history, &query, add_to_list, last, error);
    history_add_averages(last);
    return ok;
}

static bool show_history(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const char *file = request_text(parameters, "file");
    char path[PATH_MAX];
    if (!request_one_of(parameters, (const char *[]){"export", "evidence", NULL}, false, error) ||
        !request_one_of(parameters, (const char *[]){"file", "own", NULL}, false, error))
        return false;
    if (request_text(parameters, "evidence") && !json_object_get(parameters, "id"))
        return FAIL(error, ERROR_INPUT, "--evidence needs the attempt's --id");
    if (file && access(file, R_OK) != 0)
        return FAIL(error, ERROR_INPUT, "cannot read %s: %s", file, strerror(errno));
    History *history = file || history_default_path(path, error)
                           ? history_open(file ? file : path, false, error)
                           : NULL;
    const bool ok = history && read_history(app, history, parameters, result, error);
    history_free(history);
    return ok;
}

static const Parameter KIND = {
    "kind", PARAMETER_CHOICE, "real|practice|simulated",
    .help = "which attempts (default: the latest one's kind; for --export, all)"};
static const Parameter PUZZLE = {"puzzle", PARAMETER_TEXT, "PUZZLE",
                                 .help = "the same for 4x4x4, 3x3x3 or 2x2x2"};
static const Parameter LAST = {"last",
                               PARAMETER_INTEGER,
                               "N",
                               "list or export the last N (default: list 12, export all)",
                               .least = 1,
                               .most = 10000,
                               .most_served = 500};
static const Parameter ID = {"id",          PARAMETER_INTEGER, "N",
                             "one attempt", .least = 1,        .most = INT64_MAX};
static const Parameter EXPORT = {"export", PARAMETER_CHOICE, "csv|json",
                                 .help = "print a line for each attempt", .is_local = true};
static const Parameter EVIDENCE = {
    "evidence", PARAMETER_TEXT, "DIR",
    .help = "with --id: write it and its frames to a new folder, for replay", .is_local = true};
static const Parameter FILE_NAME = {"file", PARAMETER_TEXT, "FILE", .help = "read this history",
                                    .is_local = true};
static const Parameter OWN = {"own", PARAMETER_FLAG,
                              .help = "read your own history, though the service runs"};

const Command COMMAND_HISTORY = {
    .name = "history",
    .summary = "Show best times and averages, or export attempts",
    .usage = "[--kind KIND] [--last N]\n--export csv|json\n--id N [--evidence DIR]",
    .examples = "fourfold history\n"
                "fourfold history --export csv >attempts.csv\n"
                "fourfold history --id 17 --evidence record/",
    .parameters = (const Parameter *const[]){&KIND, &PUZZLE, &LAST, &ID, &EXPORT, &EVIDENCE,
                                             &FILE_NAME, &OWN, NULL},
    .is_served = true,
    .handler = show_history,
};

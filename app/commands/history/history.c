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
    const AttemptKind kind = attempt_kind_named(request_text(parameters, "kind"));
    return kind == ATTEMPT_KIND_COUNT ? NULL : attempt_kind_name(kind);
}

// Also writes the attempt's evidence, unless `folder` is NULL.
static bool read_one(History *history, const HistoryQuery *query, const char *folder,
                     json_t **result, Error *error)
{
    json_t *record = NULL;
    bool ok = history_each(history, query, keep_one, &record, error);
    if (ok && !record)
        ok = FAIL(error, ERROR_INPUT, "there is no attempt %lld", (long long)query->id);
    if (ok && folder)
        ok = evidence_write(history, record, folder, error);
    *result = ok ? json_incref(record) : NULL;
    json_decref(record);
    return ok;
}

static bool read_history(App *app, History *history, const json_t *parameters, json_t **result,
                         Error *error)
{
    HistoryQuery query = {.kind = kind_of(parameters),
                          .id = request_integer(parameters, "id", 0),
                          .last = request_integer(parameters, "last", 0),
                          .in_full = !request_chose(parameters, "export", "csv")};
    if (!request_size(parameters, &query.size, error))
        return false;
    const char *folder = request_text(parameters, "evidence");
    if (request_text(parameters, "export"))
        return history_each(history, &query, send_out, app, error);
    if (query.id)
        return read_one(history, &query, folder, result, error);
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
    if (!file && !history_default_path(path, error))
        return false;
    History *history = history_open(file ? file : path, false, error);
    const bool ok = history && read_history(app, history, parameters, result, error);
    history_free(history);
    return ok;
}

static const Parameter KIND = {
    .name = "kind",
    .type = PARAMETER_CHOICE,
    .value = ATTEMPT_KIND_CHOICES,
    .help = "which attempts (default: the latest one's kind; for --export, all)"};
static const Parameter PUZZLE = {.name = "puzzle",
                                 .type = PARAMETER_TEXT,
                                 .value = "PUZZLE",
                                 .help = "the same for 4x4x4, 3x3x3 or 2x2x2"};
static const Parameter LAST = {.name = "last",
                               .type = PARAMETER_INTEGER,
                               .value = "N",
                               .help = "list or export the last N (default: list 12, export all)",
                               .least = 1,
                               .most = 10000,
                               .most_served = 500};
static const Parameter ID = {.name = "id",
                             .type = PARAMETER_INTEGER,
                             .value = "N",
                             .help = "one attempt",
                             .least = 1,
                             .most = INT64_MAX};
static const Parameter EXPORT = {.name = "export",
                                 .type = PARAMETER_CHOICE,
                                 .value = "csv|json",
                                 .help = "print a line for each attempt",
                                 .is_local = true};
static const Parameter EVIDENCE = {
    .name = "evidence",
    .type = PARAMETER_TEXT,
    .value = "DIR",
    .help = "with --id: write it and its frames to a new folder, for replay",
    .is_local = true};
static const Parameter FILE_NAME = {.name = "file",
                                    .type = PARAMETER_TEXT,
                                    .value = "FILE",
                                    .help = "read this history",
                                    .is_local = true};
static const Parameter OWN = {.name = "own",
                              .type = PARAMETER_FLAG,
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

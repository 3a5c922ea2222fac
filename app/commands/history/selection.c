// Opens a request's history, and reads its selectors.
#include "app/commands/history/selection.h"

#include "app/commands/history/labels.h"
#include "app/core/request.h"
#include "controller/history/kind.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const Parameter PARAMETER_ID = {.name = "id",
                                .type = PARAMETER_INTEGER,
                                .value = "N",
                                .help = "one attempt",
                                .least = 1,
                                .most = INT64_MAX};
const Parameter PARAMETER_KIND = {
    .name = "kind",
    .type = PARAMETER_CHOICE,
    .value = ATTEMPT_KIND_CHOICES,
    .help = "which attempts (default: the latest one's kind; for --export and --setups, all)"};
const Parameter PARAMETER_OF_PUZZLE = {.name = "puzzle",
                                       .type = PARAMETER_TEXT,
                                       .value = "PUZZLE",
                                       .help = "the same for 4x4x4, 3x3x3 or 2x2x2"};
const Parameter PARAMETER_SETUP = {.name = "setup",
                                   .type = PARAMETER_INTEGER,
                                   .value = "N",
                                   .help = "the same for a set-up, by its number in --setups",
                                   .least = 1,
                                   .most = INT64_MAX};
const Parameter PARAMETER_WITH_LABEL = {.name = "label",
                                        .type = PARAMETER_TEXT,
                                        .value = "TEXT",
                                        .help = "only attempts with this label"};
const Parameter PARAMETER_HISTORY_FILE = {.name = "file",
                                          .type = PARAMETER_TEXT,
                                          .value = "FILE",
                                          .help = "use this history",
                                          .is_local = true};
const Parameter PARAMETER_OWN = {
    .name = "own", .type = PARAMETER_FLAG, .help = "use your own history, though the service runs"};

History *selection_open(const json_t *parameters, bool to_write, Error *error)
{
    const char *file = request_text(parameters, "file");
    char path[PATH_MAX];
    if (!request_one_of(parameters, (const char *[]){"file", "own", NULL}, false, error))
        return NULL;
    if (file && access(file, R_OK) != 0) {
        error_record(error, ERROR_INPUT, "cannot read %s: %s", file, strerror(errno));
        return NULL;
    }
    if (!file && !history_default_path(path, error))
        return NULL;
    return history_open(file ? file : path, to_write, error);
}

static bool check_setup(History *history, int64_t id, Error *error)
{
    json_t *setup = id ? history_describe_setup(history, id, error) : json_null();
    const bool exists = setup != NULL;
    json_decref(setup);
    return exists;
}

bool selection_read(HistoryReader *read, App *app, const json_t *parameters, json_t **result,
                    Error *error)
{
    const AttemptKind kind = attempt_kind_named(request_text(parameters, "kind"));
    json_t *texts = labels_read(parameters, error);
    HistoryQuery query = {.kind = kind == ATTEMPT_KIND_COUNT ? NULL : attempt_kind_name(kind),
                          .id = request_integer(parameters, "id", 0),
                          .setup = request_integer(parameters, "setup", 0),
                          .label = request_text(texts, "label")};
    History *history = texts && request_size(parameters, &query.size, error)
                           ? selection_open(parameters, false, error)
                           : NULL;
    const bool ok = history && check_setup(history, query.setup, error) &&
                    read(app, history, &query, parameters, result, error);
    history_free(history);
    json_decref(texts);
    return ok;
}

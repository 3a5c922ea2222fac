// amend: excludes or restores a past attempt, or changes its label or its note.
#include "app/commands/history/labels.h"
#include "app/commands/history/selection.h"
#include "app/core/request.h"

// The attempt is looked up first, so that a wrong number neither makes nor migrates a file.
static bool check_attempt(const json_t *parameters, int64_t id, Error *error)
{
    History *history = selection_open(parameters, false, error);
    json_t *record = history ? history_record(history, id, false, error) : NULL;
    bool ok = record != NULL;
    if (request_flag(parameters, "restore") && request_text(record, "unscrambled") &&
        !request_flag(record, "excluded"))
        ok = FAIL(error, ERROR_INPUT,
                  "attempt %lld cannot count, since its cube was not fully scrambled: %s",
                  (long long)id, request_text(record, "unscrambled"));
    json_decref(record);
    history_free(history);
    return ok;
}

static bool make_changes(const json_t *parameters, json_t *changes, json_t **result, Error *error)
{
    const json_int_t id = request_integer(parameters, "id", 0);
    if (request_flag(parameters, "exclude") || request_flag(parameters, "restore"))
        json_object_set_new(changes, "excluded", json_boolean(request_flag(parameters, "exclude")));
    if (!id || !json_object_size(changes))
        return FAIL(error, ERROR_INPUT,
                    "give the attempt's --id, and --exclude, --restore, --label or --note");
    if (!check_attempt(parameters, id, error))
        return false;
    json_object_set_new(changes, "id", json_integer(id));
    History *history = selection_open(parameters, true, error);
    if (history && history_amend(history, changes, error))
        *result = history_record(history, id, false, error);
    history_free(history);
    return *result != NULL;
}

static bool amend(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    if (!request_one_of(parameters, (const char *[]){"exclude", "restore", NULL}, false, error))
        return false;
    json_t *changes = labels_read(parameters, error);
    const bool ok = changes && make_changes(parameters, changes, result, error);
    json_decref(changes);
    return ok;
}

static const Parameter EXCLUDE = {
    .name = "exclude", .type = PARAMETER_FLAG, .help = "leave it out of all figures"};
static const Parameter RESTORE = {
    .name = "restore", .type = PARAMETER_FLAG, .help = "let it count again"};

const Command COMMAND_AMEND = {
    .name = "amend",
    .summary = "Exclude or restore an attempt, or change its label or note",
    .usage = "--id N [--exclude | --restore] [--label TEXT] [--note TEXT]",
    .examples = "fourfold amend --id 17 --exclude --note \"the lamp was off\"\n"
                "fourfold amend --id 17 --restore",
    .parameters =
        (const Parameter *const[]){&PARAMETER_ID, &EXCLUDE, &RESTORE, &PARAMETER_LABEL,
                                   &PARAMETER_NOTE, &PARAMETER_HISTORY_FILE, &PARAMETER_OWN, NULL},
    .thread = THREAD_JOB,
    .handler = amend,
};

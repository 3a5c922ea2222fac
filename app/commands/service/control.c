// status, stop, start, finish and reload: the short commands for a running service.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "common/base/version.h"
#include "controller/history/history.h"

#include <string.h>

static bool need_service(const App *app, Error *error)
{
    if (app_is_service(app))
        return true;
    return FAIL(error, ERROR_FAILED,
                "the service is not running. A command that works alone is stopped with Ctrl-C, "
                "and started with Enter");
}

static bool status(App *app, const json_t *parameters, json_t **result, Error *error)
{
    if (!app_is_service(app) &&
        (!request_text(parameters, "rig") || request_flag(parameters, "follow")))
        return FAIL(error, ERROR_FAILED,
                    "the service is not running; start it with sudo systemctl start fourfold, or "
                    "give --rig FILE");
    if (!app_is_service(app) && !app_open_unfinished_robot(app, parameters, error))
        return false;
    char path[PATH_MAX];
    *result = app_status(app);
    json_object_update_new(
        *result, json_pack("{sb ss* ss so*}", "service", app_is_service(app), "console",
                           app_console_url(app), "version", FOURFOLD_VERSION, "history",
                           history_default_path(path, &(Error){0}) ? record_text(path) : NULL));
    return reply_made(*result, error);
}

static bool stop(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    if (!need_service(app, error))
        return false;
    const char *busy = app_busy_with(app);
    app_stop(app, "a client asked for it");
    return reply_made(*result = json_pack("{ss?}", "stopped", busy), error);
}

static bool start(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    if (!need_service(app, error))
        return false;
    if (!robot_answer(app_robot(app), PROMPT_START, (Answer){0}))
        return FAIL(error, ERROR_FAILED, "no attempt is armed") ||
               FAIL_SUGGESTING(error, "to arm one,", "attempt");
    *result = json_pack("{sb}", "started", true);
    return reply_made(*result, error);
}

static bool finish(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    if (!need_service(app, error))
        return false;
    const char *busy = app_busy_with(app);
    const bool is_series = busy && (strcmp(busy, "attempt") == 0 || strcmp(busy, "sweep") == 0);
    if (is_series)
        robot_finish(app_robot(app));
    return reply_made(*result = json_pack("{sb}", "finishing", is_series), error);
}

static bool reload(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    bool changed = false;
    if (!need_service(app, error))
        return false;
    if (!app_reload(app, &changed, error))
        return false;
    *result = json_pack("{sb}", "changed", changed);
    return reply_made(*result, error);
}

static const Parameter FOLLOW = {.name = "follow",
                                 .type = PARAMETER_FLAG,
                                 .help = "then show every event of the service, until Ctrl-C"};
static const Parameter *const NONE[] = {NULL};

const Command COMMAND_STATUS = {
    .name = "status",
    .summary = "Say what the robot is doing, and where its arms are",
    .usage = "[--follow]\n--rig FILE",
    .examples = "fourfold status\nfourfold status --follow --json",
    .parameters = (const Parameter *const[]){&FOLLOW, &PARAMETER_RIG, NULL},
    .thread = THREAD_MAIN,
    .handler = status,
};

const Command COMMAND_STOP = {
    .name = "stop",
    .summary = "Stop the service's robot at once",
    .usage = "[--json]",
    .examples = "fourfold stop",
    .parameters = NONE,
    .thread = THREAD_MAIN,
    .handler = stop,
};

const Command COMMAND_START = {
    .name = "start",
    .summary = "Give the start signal to an armed attempt",
    .usage = "[--json]",
    .examples = "fourfold start",
    .parameters = NONE,
    .thread = THREAD_MAIN,
    .handler = start,
};

const Command COMMAND_FINISH = {
    .name = "finish",
    .summary = "End the service's series after the attempt under way",
    .usage = "[--json]",
    .examples = "fourfold finish",
    .parameters = NONE,
    .thread = THREAD_MAIN,
    .handler = finish,
};

const Command COMMAND_RELOAD = {
    .name = "reload",
    .summary = "Have the service read its rig file again",
    .usage = "[--json]",
    .examples = "fourfold reload",
    .parameters = NONE,
    .thread = THREAD_CONTROL,
    .handler = reload,
};

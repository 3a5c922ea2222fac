// status, stop, start and reload: the short commands for a running service.
#include "app/core/robot.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/version.h"
#include "controller/history/history.h"

static bool need_service(const Host *host, Error *error)
{
    return host->service_options || FAIL(error, ERROR_FAILED,
                                         "the service is not running. A command that works alone "
                                         "is stopped with Ctrl-C, and started with Enter");
}

static bool status(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    if (!host->service_options &&
        (!request_text(parameters, "rig") || request_flag(parameters, "follow")))
        return FAIL(error, ERROR_FAILED, "the service is not running");
    if (!host->service_options && !plant_of(host, parameters, error))
        return false;
    char path[PATH_MAX];
    *result = host_status(host);
    json_object_update_new(
        *result, json_pack("{sb ss* ss so*}", "service", host->service_options != NULL, "console",
                           host->console_url, "version", FOURFOLD_VERSION, "history",
                           history_default_path(path, &(Error){0}) ? record_text(path) : NULL));
    return reply_made(*result, error);
}

static bool stop(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    if (!need_service(host, error))
        return false;
    const char *busy = atomic_load(&host->busy);
    host_stop(host, "a client asked for it");
    return reply_made(*result = json_pack("{ss?}", "stopped", busy), error);
}

static bool start(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    return need_service(host, error) &&
           (supervisor_answer(&host->supervisor, PROMPT_START, (Answer){0}) ||
            FAIL(error, ERROR_FAILED, "no attempt is armed; run fourfold attempt first")) &&
           reply_made(*result = json_pack("{sb}", "started", true), error);
}

static bool reload(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    bool changed = false;
    return need_service(host, error) && plant_reload(host, &changed, error) &&
           reply_made(*result = json_pack("{sb}", "changed", changed), error);
}

static const Parameter FOLLOW = {"follow", PARAMETER_FLAG,
                                 .help = "then show every event of the service, until Ctrl-C"};
static const Parameter *const NONE[] = {NULL};

const Method METHOD_STATUS = {
    .name = "status",
    .summary = "Say what the robot is doing, and where its arms are",
    .usage = "[--follow]\n--rig FILE",
    .examples = "fourfold status\nfourfold status --follow --json",
    .parameters = (const Parameter *const[]){&FOLLOW, &PARAMETER_RIG, NULL},
    .venue = VENUE_INSTANT,
    .handler = status,
};

const Method METHOD_STOP = {
    .name = "stop",
    .summary = "Stop the service's robot at once",
    .usage = "[--json]",
    .examples = "fourfold stop",
    .parameters = NONE,
    .venue = VENUE_INSTANT,
    .handler = stop,
};

const Method METHOD_START = {
    .name = "start",
    .summary = "Give the start signal to an armed attempt",
    .usage = "[--json]",
    .examples = "fourfold start",
    .parameters = NONE,
    .venue = VENUE_INSTANT,
    .handler = start,
};

const Method METHOD_RELOAD = {
    .name = "reload",
    .summary = "Have the service read its rig file again",
    .usage = "[--json]",
    .examples = "fourfold reload",
    .parameters = NONE,
    .venue = VENUE_CONTROL,
    .handler = reload,
};

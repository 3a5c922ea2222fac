// attempt: timed attempts under record rules, kept in the history.
#include "app/commands/attempts/timed_series.h"
#include "app/commands/history/labels.h"
#include "app/commands/parameters.h"
#include "app/commands/robot/given_cube.h"
#include "app/core/request.h"

static bool attempt(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    SeriesEvents events = {.app = app, .scrambler = request_random(parameters)};
    if (!timed_series_run(&events, parameters, error))
        return false;
    if (events.dnfs)
        return FAIL(error, ERROR_FAILED, "%d of the %d attempts %s", events.dnfs, events.done,
                    events.dnfs == 1 ? "was a DNF" : "were DNFs");
    return true;
}

static const Parameter COUNT = {
    .name = "count",
    .type = PARAMETER_INTEGER,
    .value = "N",
    .help = "this many; without --load the robot scrambles and starts by itself",
    .least = 1,
    .most = 1000000};
static const Parameter LOOP = {
    .name = "loop", .type = PARAMETER_FLAG, .help = "as --count, until fourfold finish or a stop"};
static const Parameter WAIT = {.name = "wait",
                               .type = PARAMETER_FLAG,
                               .help = "in a series, wait for the start signal each time"};
static const Parameter APPLY = {
    .name = "apply",
    .type = PARAMETER_FLAG,
    .help = "the robot first makes the moves of --scramble, on a solved cube"};
static const Parameter TOLERANCE = {.name = "tolerance",
                                    .type = PARAMETER_INTEGER,
                                    .value = "PERCENT",
                                    .help = "of the rig's tolerances (default 100)",
                                    .most = 100};
static const Parameter SELF_SCRAMBLE = {
    .name = "self-scramble", .type = PARAMETER_FLAG, .help = "the robot scrambles the cube first"};
static const Parameter NOW = {.name = "now",
                              .type = PARAMETER_FLAG,
                              .help =
                                  "start without waiting for the button, Enter or fourfold start"};
static const Parameter COUNTDOWN = {.name = "countdown",
                                    .type = PARAMETER_INTEGER,
                                    .value = "SECONDS",
                                    .help =
                                        "beep for this long before the start (default: the rig's)",
                                    .most = COUNTDOWN_S_MAX};

const Command COMMAND_ATTEMPT = {
    .name = "attempt",
    .summary = "Make timed attempts, and keep them in the history",
    .usage = "[--load] [--countdown SECONDS]\n--count N | --loop\n--scramble MOVES "
             "--apply\n[--load] STATE | --scramble MOVES | "
             "--photos DIR",
    .examples = "fourfold attempt --load --countdown 3\n"
                "fourfold attempt --count 100 --label \"new springs\"\n"
                "fourfold attempt --load --photos photos/\n"
                "fourfold attempt --rig my-robot.ini --speed 30\n"
                "fourfold attempt --twin --count 12 --clock virtual",
    .parameters = (const Parameter *const[]){&PARAMETER_STATE,
                                             &PARAMETER_SCRAMBLE,
                                             &PARAMETER_PHOTOS,
                                             &PARAMETER_ORDER,
                                             &PARAMETER_LOWERCASE,
                                             &COUNT,
                                             &LOOP,
                                             &PARAMETER_PAUSE,
                                             &PARAMETER_MAX_DNFS,
                                             &PARAMETER_LABEL,
                                             &PARAMETER_NOTE,
                                             &PARAMETER_LOAD,
                                             &SELF_SCRAMBLE,
                                             &APPLY,
                                             &NOW,
                                             &WAIT,
                                             &COUNTDOWN,
                                             &PARAMETER_SPEED,
                                             &TOLERANCE,
                                             &PARAMETER_TIME,
                                             &PARAMETER_THREADS,
                                             &PARAMETER_RIG,
                                             &PARAMETER_PUZZLE,
                                             &PARAMETER_TWIN,
                                             &PARAMETER_FLAWS,
                                             &PARAMETER_SEED,
                                             &PARAMETER_CLOCK,
                                             NULL},
    .thread = THREAD_CONTROL,
    .can_pause = true,
    .handler = attempt,
};

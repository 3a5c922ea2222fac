// attempt: timed attempts under record rules, kept in the history.
#include "app/commands/parameters.h"
#include "app/commands/robot/series_events.h"
#include "app/core/request.h"

static bool attempt(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    Robot *robot = app_open_robot_to_move(app, parameters, error);
    SeriesEvents events = {.app = app};
    Series series;
    char path[PATH_MAX];
    if (!robot)
        return false;
    if (!latch_check_homed(robot_latch(robot), error))
        return false;
    if (!series_events_prepare(&events, parameters, &series, error))
        return false;
    if (!history_default_path(path, error))
        return false;
    series.history = history_open(path, true, error);
    if (!series.history)
        return false;

    Random scrambler = request_random(parameters);
    series.count = (int)request_integer(parameters, "count", 1);
    series.loads = request_flag(parameters, "load");
    const bool unattended = json_object_get(parameters, "count") && !series.loads;
    series.scrambler = unattended || request_flag(parameters, "self-scramble") ? &scrambler : NULL;
    series.start = unattended || request_flag(parameters, "now") ? START_AT_ONCE : START_ON_ANSWER;
    series.countdown_s =
        (int)request_integer(parameters, "countdown", app_rig(app)->attempt.countdown_s);
    events.scrambles_twin = !series.scrambler;
    const bool ok = series_run(robot, &series, error);
    history_free(series.history);
    return ok;
}

static const Parameter COUNT = {
    .name = "count",
    .type = PARAMETER_INTEGER,
    .value = "N",
    .help = "this many; without --load the robot scrambles and starts by itself",
    .least = 1,
    .most = 1000000};
static const Parameter LOAD = {
    .name = "load", .type = PARAMETER_FLAG, .help = "guide the loading of a cube first"};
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
    .usage = "[--load] [--countdown SECONDS]\n--count N",
    .examples = "fourfold attempt --load --countdown 3\n"
                "fourfold attempt --count 100\n"
                "fourfold attempt --rig my-robot.ini --speed 30\n"
                "fourfold attempt --twin --count 12 --clock virtual",
    .parameters =
        (const Parameter *const[]){&COUNT, &LOAD, &SELF_SCRAMBLE, &NOW, &COUNTDOWN,
                                   &PARAMETER_SPEED, &PARAMETER_TIME, &PARAMETER_THREADS,
                                   &PARAMETER_RIG, &PARAMETER_PUZZLE, &PARAMETER_TWIN,
                                   &PARAMETER_FLAWS, &PARAMETER_SEED, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .handler = attempt,
};

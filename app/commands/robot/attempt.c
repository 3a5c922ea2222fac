// attempt: timed attempts under record rules, kept in the history.
#include "app/commands/parameters.h"
#include "app/commands/robot/given_cube.h"
#include "app/core/request.h"

static bool attempt(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    const json_int_t count = request_integer(parameters, "count", 1);
    const bool loads = request_flag(parameters, "load");
    const bool unattended = json_object_get(parameters, "count") && !loads;
    const bool is_self_scrambled = unattended || request_flag(parameters, "self-scramble");
    Scan given;
    Robot *robot = given_cube_open_robot(app, parameters, &given, error);
    SeriesEvents events = {.app = app};
    Series series;
    char path[PATH_MAX];
    if (!robot)
        return false;
    if (!given_cube_check(app, &given, is_self_scrambled, count, error))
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
    series.count = (int)count;
    series.loads = loads;
    series.scrambler = is_self_scrambled ? &scrambler : NULL;
    series.start = unattended || request_flag(parameters, "now") ? START_AT_ONCE : START_ON_ANSWER;
    series.countdown_s =
        (int)request_integer(parameters, "countdown", app_rig(app)->attempt.countdown_s);
    given_cube_choose_source(&events, &given, &series);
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
    .usage = "[--load] [--countdown SECONDS]\n--count N\n[--load] STATE | --scramble MOVES | "
             "--photos DIR",
    .examples = "fourfold attempt --load --countdown 3\n"
                "fourfold attempt --count 100\n"
                "fourfold attempt --load --photos photos/\n"
                "fourfold attempt --rig my-robot.ini --speed 30\n"
                "fourfold attempt --twin --count 12 --clock virtual",
    .parameters = (const Parameter *const[]){&PARAMETER_STATE,
                                             &PARAMETER_SCRAMBLE,
                                             &PARAMETER_PHOTOS,
                                             &PARAMETER_ORDER,
                                             &PARAMETER_LOWERCASE,
                                             &COUNT,
                                             &PARAMETER_LOAD,
                                             &SELF_SCRAMBLE,
                                             &NOW,
                                             &COUNTDOWN,
                                             &PARAMETER_SPEED,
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

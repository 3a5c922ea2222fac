// Turns a request into a series of timed attempts, and runs it.
#include "app/commands/attempts/timed_series.h"

#include "app/commands/history/labels.h"
#include "app/commands/robot/given_cube.h"
#include "app/core/request.h"

enum { DEFAULT_MAX_DNFS = 5, LOOP_PAUSE_S = 5 };

const Parameter PARAMETER_MAX_DNFS = {.name = "max-dnfs",
                                      .type = PARAMETER_INTEGER,
                                      .value = "N",
                                      .help = "give up after this many DNFs in a row (default 5)",
                                      .least = 1,
                                      .most = 1000000};
const Parameter PARAMETER_PAUSE = {
    .name = "pause",
    .type = PARAMETER_INTEGER,
    .value = "SECONDS",
    .help = "rest for this long between attempts (default 0; in a loop 5)",
    .most = 3600};

static bool check_options(const json_t *parameters, Error *error)
{
    if (!request_one_of(parameters, (const char *[]){"count", "loop", NULL}, false, error))
        return false;
    if (!request_one_of(parameters, (const char *[]){"now", "wait", NULL}, false, error))
        return false;
    if (!request_flag(parameters, "apply") || request_text(parameters, "scramble"))
        return true;
    error_record(error, ERROR_INPUT, "there is no scramble to apply");
    return FAIL_ADVISING(error, "give its moves");
}

// Fills in what the request says about the course of the series.
static void read_course(const json_t *parameters, const Rig *rig, Series *series)
{
    const bool loops = request_flag(parameters, "loop");
    const bool is_series = loops || json_object_get(parameters, "count");
    series->count = loops ? SERIES_ENDLESS : (int)request_integer(parameters, "count", 1);
    series->loads = request_flag(parameters, "load");
    const bool starts_itself = request_flag(parameters, "now") ||
                               (is_series && !series->loads && !request_flag(parameters, "wait"));
    series->start = starts_itself ? START_AT_ONCE : START_ON_ANSWER;
    series->countdown_s = (int)request_integer(parameters, "countdown", rig->attempt.countdown_s);
    series->pause_s = (int)request_integer(parameters, "pause", loops ? LOOP_PAUSE_S : 0);
    series->max_dnfs = (int)request_integer(parameters, "max-dnfs", DEFAULT_MAX_DNFS);
}

// Has the series narrow the rig's tolerances, if the request asks for that.
static bool read_tolerance(App *app, const json_t *parameters, Series *series, Error *error)
{
    Kinematics *kinematics = &rig_calibration_rig(app_calibration(app))->rig.kinematics;
    series->tolerance_percent = (int)request_integer(parameters, "tolerance", 100);
    if (series->tolerance_percent == 100)
        return true;
    if (!kinematics_has_tolerances(kinematics)) {
        error_record(error, ERROR_INPUT, "rig %s has no tolerances to take a share of",
                     kinematics->name);
        return FAIL_ADVISING(error, "put the widest that you want to try in its rig file");
    }
    series->narrowed = kinematics;
    json_object_set_new(series->marks, "tolerance", json_integer(series->tolerance_percent));
    return true;
}

static bool run_with_marks(SeriesEvents *events, const json_t *parameters, json_t *marks,
                           Error *error)
{
    App *app = events->app;
    Scan given;
    Robot *robot = given_cube_open_robot(app, parameters, &given, error);
    if (!robot)
        return false;
    const bool applies = request_flag(parameters, "apply");
    const bool is_series = request_flag(parameters, "loop") || json_object_get(parameters, "count");
    const bool draws = request_flag(parameters, "self-scramble") ||
                       (is_series && !applies && !request_flag(parameters, "load"));
    const json_int_t count =
        request_flag(parameters, "loop") ? SERIES_ENDLESS : request_integer(parameters, "count", 1);
    if (applies && !draws)
        given = (Scan){0};
    if (!given_cube_check(app, &given, draws || applies, count, error))
        return false;
    // Moves that are too many to record still say which cube the robot holds.
    Scramble scramble;
    const bool has_scramble =
        request_text(parameters, "scramble") &&
        given_cube_read_scramble(parameters, app_rig(app)->kinematics.size, &scramble, error);
    if (applies && !has_scramble)
        return false;
    if (!latch_check_homed(robot_latch(robot), error))
        return false;
    Series series;
    if (!series_events_prepare(events, parameters, &series, error))
        return false;
    series.marks = marks;
    if (!read_tolerance(app, parameters, &series, error))
        return false;
    char path[PATH_MAX];
    if (!history_default_path(path, error))
        return false;
    series.history = events->history = history_open(path, true, error);
    if (!series.history)
        return false;

    read_course(parameters, app_rig(app), &series);
    if (series.count == 1 && !events->sweep)
        series.max_dnfs = 0;
    series.scrambler = draws ? &events->scrambler : NULL;
    series.scramble = has_scramble ? &scramble : NULL;
    series.applies_scramble = applies;
    given_cube_choose_source(events, &given, &series);
    series_events_begin(events, &series);
    const bool ok = series_run(robot, &series, error);
    history_free(series.history);
    events->history = NULL;
    return ok;
}

bool timed_series_run(SeriesEvents *events, const json_t *parameters, Error *error)
{
    json_t *marks = check_options(parameters, error) ? labels_read(parameters, error) : NULL;
    const bool ok = marks && run_with_marks(events, parameters, marks, error);
    json_decref(marks);
    return ok;
}

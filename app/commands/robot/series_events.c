// The listener of a series of attempts: it sends their events, and makes the result of `run`.
#include "app/commands/robot/series_events.h"

#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot_events.h"
#include "app/core/tables.h"
#include "controller/history/figures/averages.h"
#include "motion/plan/scan_plan.h"

#include <string.h>

// Lets a later attempt see where its cube came from. A twin that lasts for one command has none,
// and a history that cannot be written must not keep the robot from moving.
static void remember_route(App *app, const CubeRoute *route)
{
    if (app_twin(app) && !app_is_service(app))
        return;
    char path[PATH_MAX];
    Error error;
    History *history = history_default_path(path, &error) ? history_open(path, true, &error) : NULL;
    if (!history || !history_add_route(history, route, &error))
        app_notice(app, error.message);
    history_free(history);
}

static void on_scramble(void *context, const Scramble *scramble)
{
    App *app = ((SeriesEvents *)context)->app;
    remember_route(
        app, &(CubeRoute){.scrambled = scramble_result(scramble, app_rig(app)->kinematics.size),
                          .moves = scramble_undoing(scramble->turns, scramble->count),
                          .is_scramble = true});
    app_emit(app, json_pack("{ss so}", "event", "scramble", "scramble",
                            record_moves(scramble->turns, scramble->count,
                                         app_rig(app)->kinematics.size)));
}

static void on_face(void *context, Face face)
{
    const SeriesEvents *events = context;
    Twin *twin = app_twin(events->app);
    if (!twin)
        return;
    if (face != FACE_COUNT)
        app_scramble_twin_if_solved(events->app);
    twin_show_face(twin, face);
}

// Says how a cube must lie in the robot to match what the robot has been told.
static Error loading_words(const Kinematics *kinematics, CubeSource source)
{
    const char *part = kinematics->arms[ARM_F].part.name;
    Error words;
    error_record(&words, ERROR_NONE, "%s",
                 source == CUBE_SHOWN
                     ? "The cube must lie in the robot with the top face that you showed on top, "
                       "and the front face"
                     : "The cube must lie in the robot with its face U on top, and its face F");
    error_append(&words, " towards the robot's %s F. No camera checks this", part ? part : "side");
    return words;
}

static void on_known(void *context, const Scan *scan, CubeSource source)
{
    App *app = ((SeriesEvents *)context)->app;
    const Error words = loading_words(&app_rig(app)->kinematics, source);
    app_emit(app, json_pack("{ss so ss*}", "event", "cube", "state", record_state(&scan->cube),
                            "message", source == CUBE_SELF_SCRAMBLED ? NULL : words.message));
    if (!app_twin(app))
        robot_events_show_cube(app, &scan->cube);
}

static void on_armed(void *context, int64_t id)
{
    SeriesEvents *events = context;
    App *app = events->app;
    json_t *event =
        json_pack("{ss so*}", "event", "armed", "attempt", id ? json_integer(id) : NULL);
    if (app_twin(app)) {
        if (events->for_twin.size)
            twin_load_cube(app_twin(app), &events->for_twin);
        if (events->scrambles_twin)
            app_scramble_twin_if_solved(app);
        events->loaded = twin_cube(app_twin(app));
        robot_events_show_cube(app, &events->loaded);
        json_object_update_new(event, json_pack("{ss sI so}", "rig", app_rig(app)->kinematics.name,
                                                "seed", app_twin_seed(app), "state",
                                                record_state(&events->loaded)));
    }
    app_emit(app, event);
}

static void on_countdown(void *context, int seconds)
{
    app_emit(((SeriesEvents *)context)->app,
             json_pack("{ss si}", "event", "countdown", "seconds", seconds));
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    static const char *const names[] = {"scan", "think", "move", "confirm", "recover"};
    App *app = ((SeriesEvents *)context)->app;
    json_t *event = json_pack("{ss ss si}", "event", "step", "step", names[step], "at_ms",
                              attempt_total_ms(attempt));
    if (step == STEP_THINK && !attempt->move_ms && !attempt->is_unconfirmed)
        json_object_update_new(event, json_pack("{sf sf}", "confidence", attempt->scan.confidence,
                                                "read_ms", (double)attempt->read_ns / NS_PER_MS));
    if (step == STEP_MOVE && !attempt->move_ms)
        json_object_update_new(event, record_solution(&app_rig(app)->kinematics, attempt));
    app_emit(app, event);
}

static void on_look(void *context, const Controller *controller, const Scan *scan, bool is_sure)
{
    App *app = ((SeriesEvents *)context)->app;
    json_t *event = json_pack("{ss sb}", "event", "scan", "sure", is_sure);
    json_object_update_new(event, reply_scan(scan));
    app_emit(app, event);
    Cube held = scan->cube;
    cube_rotate(&held, controller->state.orientation);
    if (!app_twin(app))
        robot_events_show_cube(app, is_sure ? &held : NULL);
}

static json_t *actions_json(const Controller *controller, const Attempt *attempt)
{
    size_t logged = 0;
    const LoggedGroup *log = executor_log(controller->executor, &logged);
    json_t *actions = json_array();
    for (size_t i = attempt->first_group; i < attempt->first_group + attempt->groups; i++)
        if (!reply_add_actions(&controller->parts.rig->kinematics, actions, &log[i].group,
                               attempt_ms_at(attempt, log[i].start_ns))) {
            json_decref(actions);
            return NULL;
        }
    return actions;
}

static json_t *run_json(const SeriesEvents *events, const Controller *controller,
                        const Attempt *attempt, const char *reason)
{
    App *app = events->app;
    json_t *solution = record_solution(&app_rig(app)->kinematics, attempt);
    json_t *result = json_pack(
        "{sb sb ss so* sb ss so sO sO so* si so so}", "solved", !reason, "confirmed",
        !reason && !attempt->is_unconfirmed && !attempt->rests_on_upright, "puzzle",
        puzzle_name((Puzzle)app_rig(app)->kinematics.size), "reason",
        reason ? record_text(reason) : NULL, "simulated", app_twin(app) != NULL, "rig",
        app_rig(app)->kinematics.name, "state",
        record_state(app_twin(app) ? &events->loaded : &attempt->scan.cube), "solution",
        json_object_get(solution, "solution"), "length", json_object_get(solution, "length"),
        "confidence", record_confidence(attempt), "recoveries", attempt->recoveries, "ms",
        record_splits(attempt), "actions", actions_json(controller, attempt));
    json_decref(solution);
    if (attempt->rests_on_upright)
        json_object_set_new(result, "rests_on_upright", json_true());
    if (attempt->was_corrected)
        json_object_set_new(result, "corrected", json_true());
    if (attempt->review_start_ns)
        json_object_set_new(result, "review_ms", json_integer(attempt->review_ns / NS_PER_MS));
    if (controller->drift > 0)
        json_object_set_new(result, "drift", json_real(controller->drift));
    if (app_twin(app)) {
        const Cube end = twin_cube(app_twin(app));
        json_object_update_new(result, json_pack("{sI so}", "seed", app_twin_seed(app), "end_state",
                                                 record_state(&end)));
    }
    return result;
}

// Takes over the figures, which may be NULL.
static void send_progress(const SeriesEvents *events, json_t *figures)
{
    app_emit(events->app,
             json_pack("{ss so? si si si sO* so*}", "event", "series", "count",
                       events->count == SERIES_ENDLESS ? NULL : json_integer(events->count), "done",
                       events->done, "dnfs", events->dnfs, "pause_s", events->pause_s, "sweep",
                       events->sweep, "figures", figures));
}

void series_events_begin(SeriesEvents *events, const Series *series)
{
    events->count = series->count;
    events->pause_s = series->pause_s;
    send_progress(events, NULL);
}

static void send_record(SeriesEvents *events, json_t *record)
{
    app_emit(events->app, json_pack("{ss sO}", "event", "result", "result", record));
    if (!events->done++)
        events->first_id = request_integer(record, "id", 0);
    events->dnfs += !request_flag(record, "solved");
    events->setup = request_integer(record, "setup", 0);
    const HistoryQuery query = {.setup = events->setup, .last = AVERAGE_LONGEST};
    send_progress(events, events->setup
                              ? history_summary(events->history, &query, false, &(Error){0})
                              : NULL);
}

static void remember_unfinished(App *app, const Attempt *attempt)
{
    CubeRoute route = {.scrambled = attempt->scan.cube, .moves.count = attempt->solution.length};
    memcpy(route.moves.turns, attempt->solution.turns, sizeof attempt->solution.turns);
    if (route.moves.count)
        remember_route(app, &route);
}

// A camera that has moved changes the colours too, and nothing may be learnt through it.
static void follow_up_scan(App *app, const Controller *controller, const Attempt *attempt)
{
    const Observations *look = controller->scan_look;
    Error warning;
    if (look && !observations_check_cameras(look, &warning)) {
        app_warn(app, &warning);
        return;
    }
    if (controller->drift > DRIFT_WARNING) {
        error_record(&warning, ERROR_NONE,
                     "the colours have drifted by %.0f%% since they were calibrated",
                     100 * controller->drift);
        error_suggest(&warning, "check the light and the camera", "calibrate colours");
        app_warn(app, &warning);
    }
    if (look && attempt->is_scan_proved &&
        !rig_calibration_learn(app_calibration(app), look, &attempt->scan, &warning)) {
        error_add_context(&warning, "what this solve has taught the cameras is not saved");
        app_warn(app, &warning);
    }
}

static void on_end(void *context, const Controller *controller, const Attempt *attempt,
                   const char *reason, json_t *record)
{
    SeriesEvents *events = context;
    if (reason)
        remember_unfinished(events->app, attempt);
    if (events->result) {
        *events->result = run_json(events, controller, attempt, reason);
        app_display(events->app,
                    json_pack("{ss sO}", "event", "result", "result", *events->result));
    } else {
        send_record(events, record);
    }
    if (attempt->rests_on_upright)
        app_notice(events->app,
                   "the cameras cannot see the centres, so the cube was taken to be the "
                   "same way up as in calibration; if it is not, its centres are now wrong");
    follow_up_scan(events->app, controller, attempt);
}

bool series_events_prepare(SeriesEvents *events, const json_t *parameters, Series *series,
                           Error *error)
{
    App *app = events->app;
    const Rig *rig = app_rig(app);
    // Before the tables, which can take a minute to build.
    if (rig->cameras.count &&
        !scan_plan_check(&robot_planner(app_robot(app))->routes, &rig->cameras, error))
        return false;
    const int speed_percent = (int)request_integer(parameters, "speed", 100);
    const int think_ms = rig->attempt.think_ms == RIG_AUTOMATIC
                             ? rig_score_think_ms(robot_planner(app_robot(app)), speed_percent)
                             : rig->attempt.think_ms;
    *series = (Series){.count = 1,
                       .speed_percent = speed_percent,
                       .thinking = {.tables = app_cube_tables(app, rig->kinematics.size, error),
                                    .ms = (int)request_integer(parameters, "time", think_ms),
                                    .threads = request_search(parameters).threads,
                                    .store = app_table_store(app, false)},
                       .calibration = rig_calibration_results(app_calibration(app)),
                       .listener = {.on_scramble = on_scramble,
                                    .on_face = on_face,
                                    .on_known = on_known,
                                    .on_armed = on_armed,
                                    .on_countdown = on_countdown,
                                    .on_step = on_step,
                                    .on_end = on_end,
                                    .on_look = on_look,
                                    .context = events}};
    return series->thinking.tables != NULL;
}

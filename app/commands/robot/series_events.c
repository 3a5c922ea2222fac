// The listener of a series.
#include "app/commands/robot/series_events.h"

#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/puzzle/text/state.h"

static void on_scramble(void *context, const Scramble *scramble)
{
    const Plant *plant = ((Follower *)context)->plant;
    host_emit(plant->host, json_pack("{ss so}", "event", "scramble", "scramble",
                                     record_moves(scramble->turns, scramble->count,
                                                  plant->fitted.rig.kinematics.size)));
}

static void on_armed(void *context, int64_t id)
{
    Follower *follower = context;
    Plant *plant = follower->plant;
    json_t *event =
        json_pack("{ss so*}", "event", "armed", "attempt", id ? json_integer(id) : NULL);
    if (plant->twin) {
        if (follower->stocks_twin)
            plant_stock_twin(plant);
        follower->loaded = twin_cube(plant->twin);
        shadow_paint(&plant->shadow, &follower->loaded);
        json_object_update_new(
            event, json_pack("{ss sI so}", "rig", plant->fitted.rig.kinematics.name, "seed",
                             plant->seed, "state", record_state(&follower->loaded)));
    }
    host_emit(plant->host, event);
}

static void on_countdown(void *context, int seconds)
{
    host_emit(((Follower *)context)->plant->host,
              json_pack("{ss si}", "event", "countdown", "seconds", seconds));
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    static const char *const names[] = {"scan", "think", "move", "confirm", "recover"};
    const Plant *plant = ((Follower *)context)->plant;
    const Solution *solution = &attempt->solution;
    json_t *event = json_pack("{ss ss si}", "event", "step", "step", names[step], "at_ms",
                              attempt_total_ms(attempt));
    if (step == STEP_THINK && !attempt->move_ms)
        json_object_update_new(event, json_pack("{sf sf}", "confidence", attempt->scan.confidence,
                                                "read_ms", (double)attempt->read_ns / NS_PER_MS));
    if (step == STEP_MOVE && !attempt->move_ms)
        json_object_update_new(event, json_pack("{so si}", "solution",
                                                record_moves(solution->turns, solution->length,
                                                             plant->fitted.rig.kinematics.size),
                                                "length", solution->length));
    host_emit(plant->host, event);
}

static void on_look(void *context, const Controller *robot, const Scan *scan, bool is_sure)
{
    Plant *plant = ((Follower *)context)->plant;
    json_t *event = json_pack("{ss sb}", "event", "scan", "sure", is_sure);
    json_object_update_new(event, reply_scan(scan));
    host_emit(plant->host, event);
    Cube held = scan->cube;
    cube_rotate(&held, robot->stance.orientation);
    if (!plant->twin)
        shadow_paint(&plant->shadow, is_sure ? &held : NULL);
}

// Asks again until the answer is a cube that can exist.
static bool review(void *context, Scan *scan, Error *error)
{
    Follower *follower = context;
    Plant *plant = follower->plant;
    Error said = {ERROR_NONE, "Check the cube as it was loaded"};
    for (Cube cube = scan->cube;;) {
        Answer answer;
        plant->about_prompt = reply_scan(scan);
        if (!station_ask(&plant->station, PROMPT_CUBE, said.message, &answer, error))
            return false;
        if (!state_parse(*answer.text ? answer.text : state_format(&scan->cube).text,
                         scan->cube.size, NULL, &cube, &said))
            continue;
        follower->was_corrected = !cube_equals_up_to_colours(&cube, &scan->cube);
        *scan = (Scan){.cube = cube, .confidence = scan->confidence};
        return true;
    }
}

static json_t *actions_json(const Controller *robot, const Attempt *attempt)
{
    size_t logged = 0;
    const LoggedGroup *log = executor_log(robot->executor, &logged);
    json_t *actions = json_array();
    for (size_t i = attempt->first_group; i < attempt->first_group + attempt->groups; i++)
        if (!reply_add_actions(&robot->parts.rig->kinematics, actions, &log[i].group,
                               (int)((log[i].start_ns - attempt->start_ns) / NS_PER_MS))) {
            json_decref(actions);
            return NULL;
        }
    return actions;
}

static json_t *run_json(const Follower *follower, const Controller *robot, const Attempt *attempt,
                        const char *reason)
{
    const Plant *plant = follower->plant;
    json_t *result = json_pack(
        "{sb ss so* sb ss so so si sf si so so}", "solved", !reason, "puzzle",
        puzzle_name((Puzzle)plant->fitted.rig.kinematics.size), "reason",
        reason ? record_text(reason) : NULL, "simulated", plant->twin != NULL, "rig",
        plant->fitted.rig.kinematics.name, "state",
        record_state(plant->twin ? &follower->loaded : &attempt->scan.cube), "solution",
        record_moves(attempt->solution.turns, attempt->solution.length,
                     plant->fitted.rig.kinematics.size),
        "length", attempt->solution.length, "confidence", attempt->scan.confidence, "recoveries",
        attempt->recoveries, "ms", record_splits(attempt), "actions", actions_json(robot, attempt));
    if (follower->was_corrected)
        json_object_set_new(result, "corrected", json_true());
    if (robot->drift > 0)
        json_object_set_new(result, "drift", json_real(robot->drift));
    if (plant->twin) {
        const Cube end = twin_cube(plant->twin);
        json_object_update_new(
            result, json_pack("{sI so}", "seed", plant->seed, "end_state", record_state(&end)));
    }
    return result;
}

static void on_end(void *context, const Controller *robot, const Attempt *attempt, const char *reason,
                   json_t *record)
{
    const Follower *follower = context;
    if (robot->drift > DRIFT_WARNING) {
        Error warning;
        error_record(
            &warning, ERROR_NONE,
            "the colours have drifted by %.0f%% since they were calibrated; check the light "
            "and the camera, and run fourfold calibrate colours",
            100 * robot->drift);
        host_notice(follower->plant->host, warning.message);
    }
    if (follower->result)
        *follower->result = run_json(follower, robot, attempt, reason);
    else
        host_emit(follower->plant->host, json_pack("{ss sO}", "event", "result", "result", record));
}

bool follower_plan_series(Follower *follower, const json_t *parameters, Series *series,
                          Error *error)
{
    Plant *plant = follower->plant;
    const Rig *rig = &plant->fitted.rig;
    const int speed_percent = (int)request_integer(parameters, "speed", 100);
    const int think_ms = rig->attempt.think_ms == RIG_AUTOMATIC
                             ? rig_score_think_ms(plant->station.planner, speed_percent)
                             : rig->attempt.think_ms;
    *series = (Series){.count = 1,
                       .speed_percent = speed_percent,
                       .thinking = {host_cube_tables(plant->host, rig->kinematics.size, error),
                                    (int)request_integer(parameters, "time", think_ms),
                                    request_search(parameters).threads},
                       .calibration = plant->calibration,
                       .listener = {on_scramble, on_armed, on_countdown, on_step, on_end, on_look,
                                    request_flag(parameters, "review") ? review : NULL, follower}};
    return series->thinking.tables != NULL;
}

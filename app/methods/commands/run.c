// run: one attempt, on a real robot or on the twin.
#include "app/methods/reply.h"
#include "app/methods/request.h"
#include "common/puzzle/pieces.h"
#include "controller/real/station.h"
#include "twin/twin.h"
#include "vision/source.h"

typedef struct {
    Host *host;
    const json_t *parameters;
    json_int_t seed;
    Rig rig;
    Clock clock;
    bool on_twin;
    Cube loaded; // into the twin
} Run;

static bool choose_cube(Run *run, Random *random, Error *error)
{
    const json_t *parameters = run->parameters;
    if (!request_one_of(parameters, (const char *[]){"state", "scramble", "photos", NULL}, false,
                        error))
        return false;
    if (request_text(parameters, "state") || request_text(parameters, "scramble"))
        return request_cube(parameters, run->rig.size, &run->loaded, error);
    const char *photos = request_text(parameters, "photos");
    Scan scan;
    if (photos && !source_scan(photos, run->rig.size, &scan, error))
        return false;
    run->loaded = photos ? scan.cube : pieces_random_cube(run->rig.size, random);
    return true;
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    static const char *const names[] = {"wait", "scan", "think", "move", "confirm"};
    const Run *run = context;
    json_t *event = json_pack("{ss ss}", "event", "step", "step", names[step]);
    if (step == STEP_SCAN && run->on_twin)
        json_object_update_new(event, json_pack("{ss sI so}", "rig", run->rig.name, "seed",
                                                run->seed, "state", reply_state(&run->loaded)));
    if (step == STEP_THINK)
        json_object_set_new(event, "confidence", json_real(attempt->scan.confidence));
    if (step == STEP_MOVE)
        json_object_update_new(
            event,
            json_pack("{so si}", "solution",
                      reply_moves(attempt->solution.turns, attempt->solution.length, run->rig.size),
                      "length", attempt->solution.length));
    host_emit(run->host, event);
}

static json_t *actions_json(const Robot *robot, const Attempt *attempt)
{
    size_t logged = 0;
    const LoggedGroup *log = executor_log(robot->executor, &logged);
    json_t *actions = json_array();
    for (size_t i = attempt->first_group; i < attempt->first_group + attempt->groups; i++)
        if (!reply_add_actions(actions, &log[i].group,
                               (int)((log[i].start_ns - attempt->start_ns) / NS_PER_MS))) {
            json_decref(actions);
            return NULL;
        }
    return actions;
}

// `reason` is NULL if it was solved.
static json_t *attempt_json(const Run *run, const Robot *robot, const Attempt *attempt,
                            const char *reason)
{
    const Cube *cube = run->on_twin ? &run->loaded : &attempt->scan.cube;
    json_t *ms = json_pack("{si si si si}", "scan", attempt->scanned_ms, "think",
                           attempt->thought_ms - attempt->scanned_ms, "move",
                           attempt->moved_ms - attempt->thought_ms, "total", attempt->moved_ms);
    return json_pack("{sb so* sb ss so so si sf so so}", "solved", !reason, "reason",
                     reason ? reply_text(reason) : NULL, "simulated", run->on_twin, "rig",
                     run->rig.name, "state", reply_state(cube), "solution",
                     reply_moves(attempt->solution.turns, attempt->solution.length, run->rig.size),
                     "length", attempt->solution.length, "confidence", attempt->scan.confidence,
                     "ms", ms, "actions", actions_json(robot, attempt));
}

static AttemptOptions options_of(Run *run, const Tables *tables)
{
    const SearchOptions search = request_search(run->parameters);
    return (AttemptOptions){tables, search.time_ms, search.threads, on_step, run};
}

static bool attempt_on_robot(Run *run, json_t **result, Error *error)
{
    for (const char *const *name =
             (const char *const[]){"state", "scramble", "photos", "seed", "clock", NULL};
         *name; name++)
        if (json_object_get(run->parameters, *name))
            return FAIL(error, ERROR_INPUT,
                        "--%s needs --twin: a real robot solves the cube that it holds", *name);
    if (!run->rig.wiring.device_count)
        return FAIL(error, ERROR_INPUT, "give --twin, or a --rig file that has motors");
    Station station;
    Attempt attempt = {0};
    const Tables *tables = NULL;
    bool solved = station_take(&station, &run->rig, run->host->signal, error) &&
                  station_check_ready(&station, error) &&
                  (tables = host_tables(run->host, false, error));
    const AttemptOptions options = options_of(run, tables);
    solved = solved && station_attempt(&station, &options, &attempt, error);
    if (station.robot) {
        *result =
            attempt_json(run, station.robot, &attempt, attempt.solved ? NULL : error->message);
        solved = reply_made(*result, error) && solved;
    }
    station_release(&station);
    return solved;
}

static bool attempt_on_twin(Run *run, const Tables *tables, Twin *twin, json_t **result,
                            Error *error)
{
    RobotParts parts = {&run->rig, &run->clock, twin_driver(twin), {0}, NULL};
    for (int i = 0; i < run->rig.camera_count; i++)
        parts.cameras[i] = twin_camera(twin, i);
    Robot *robot = robot_new(&parts, error);
    if (!robot)
        return false;
    const AttemptOptions options = options_of(run, tables);
    Attempt attempt;
    bool solved = attempt_run(robot, &options, &attempt, error);
    const Cube end = twin_cube(twin);
    solved =
        solved && (cube_is_solved(&end) ||
                   FAIL(error, ERROR_FAILED, "the camera took an unsolved cube for a solved one"));
    if (solved || error->kind == ERROR_FAILED) {
        *result = attempt_json(run, robot, &attempt, solved ? NULL : error->message);
        json_object_update_new(
            *result, json_pack("{sI so}", "seed", run->seed, "end_state", reply_state(&end)));
        solved = reply_made(*result, error) && solved;
    }
    robot_free(robot);
    return solved;
}

static bool run_attempt(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    Run run = {.host = host,
               .parameters = parameters,
               .seed = request_integer(parameters, "seed", random_fresh_seed())};
    Random random = {.state = (uint64_t)run.seed};
    const uint64_t twin_seed = random_next(&random);
    run.on_twin = json_is_true(json_object_get(parameters, "twin"));
    if (!request_size(parameters, error) || !request_rig(parameters, &run.rig, error))
        return false;
    if (!run.on_twin)
        return attempt_on_robot(&run, result, error);
    if (!choose_cube(&run, &random, error))
        return false;
    const Tables *tables = host_tables(host, false, error);
    clock_init(&run.clock, request_chose(parameters, "clock", "virtual"));
    Twin *twin = tables ? twin_new(&run.rig, &run.clock, &run.loaded, twin_seed, error) : NULL;
    const bool solved = twin && attempt_on_twin(&run, tables, twin, result, error);
    twin_free(twin);
    return solved;
}

static const Parameter TWIN = {"twin", PARAMETER_FLAG, .help = "use the simulated robot"};
static const Parameter PHOTOS = {"photos", PARAMETER_TEXT, "DIR",
                                 .help = "load the cube in these pictures, as scan reads them"};
static const Parameter SEED = {"seed", PARAMETER_INTEGER, "N",
                               "sets the random cube, the light and the camera's mounting",
                               .most = INT64_MAX};
static const Parameter CLOCK = {
    "clock", PARAMETER_CHOICE, "real|virtual",
    .help = "on the virtual clock waits take no time, and a seed repeats exactly"};

const Method METHOD_RUN = {
    .name = "run",
    .summary = "Make one attempt: scan, solve, turn and confirm",
    .usage = "--rig FILE\n--twin [STATE | --scramble MOVES | --photos DIR]",
    .examples = "fourfold run --twin\n"
                "fourfold run --twin --photos photos/\n"
                "fourfold run --rig my-robot.ini\n"
                "fourfold run --twin --seed 7 --clock virtual --json",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &TWIN, &PARAMETER_SCRAMBLE, &PHOTOS, &SEED,
                                   &CLOCK, &PARAMETER_RIG, &PARAMETER_ORDER, &PARAMETER_LOWERCASE,
                                   &PARAMETER_PUZZLE, &PARAMETER_TIME, &PARAMETER_THREADS, NULL},
    .moves_motors = true,
    .handler = run_attempt,
};

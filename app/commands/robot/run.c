// run: one attempt that is not recorded.
#include "app/commands/parameters.h"
#include "app/commands/robot/series_events.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "vision/disk_scan.h"

static const char *const CUBE_SOURCES[] = {"state", "scramble", "photos", NULL};

// Stickers and photos show their own size, and so come before the twin that they are put in. The
// cube's size is 0 if the request has neither.
static bool read_seen_cube(const json_t *parameters, Cube *cube, Error *error)
{
    const char *photos = request_text(parameters, "photos");
    int size = 0;
    *cube = (Cube){0};
    if (!request_size(parameters, &size, error))
        return false;
    if (!request_one_of(parameters, CUBE_SOURCES, false, error))
        return false;
    if (request_text(parameters, "state"))
        return request_cube(parameters, size, cube, error);
    Scan scan = {0};
    if (photos && !disk_scan_read(photos, size, &scan, error))
        return false;
    *cube = scan.cube;
    return true;
}

static Robot *open_robot_for_size(App *app, const json_t *parameters, int size, Error *error)
{
    json_t *declared = json_copy((json_t *)parameters);
    if (size)
        json_object_set_new(declared, "puzzle", json_string(puzzle_name((Puzzle)size)));
    Robot *robot = app_open_robot_to_move(app, declared, error);
    json_decref(declared);
    return robot;
}

// Checks the twin's own cube, which the camera may have misread.
static bool check_twin(Twin *twin, json_t *result, Error *error)
{
    const Cube end = twin_cube(twin);
    if (cube_is_solved(&end))
        return true;
    error_record(error, ERROR_FAILED, "the camera took an unsolved cube for a solved one");
    json_object_update_new(result, json_pack("{sb ss}", "solved", false, "reason", error->message));
    return false;
}

static bool run_attempt(App *app, const json_t *parameters, json_t **result, Error *error)
{
    static const char *const twin_only[] = {"state", "scramble", "photos", "seed", NULL};
    Cube cube;
    if (!read_seen_cube(parameters, &cube, error))
        return false;
    Robot *robot = open_robot_for_size(app, parameters, cube.size, error);
    if (!robot)
        return false;
    if (!app_check_twin_only(app, parameters, twin_only, error))
        return false;
    const int size = app_rig(app)->kinematics.size;
    if (request_text(parameters, "scramble") && !request_cube(parameters, size, &cube, error))
        return false;
    if (!latch_check_ready(robot_latch(robot), error))
        return false;

    SeriesEvents events = {.app = app, .scrambles_twin = !cube.size, .result = result};
    Series series;
    if (!series_events_prepare(&events, parameters, &series, error))
        return false;
    if (cube.size)
        twin_load_cube(app_twin(app), &cube);
    series.start = START_ON_BUTTON_IF_ANY;
    series.reviews = request_flag(parameters, "review");
    if (!series_run(robot, &series, error))
        return false;
    if (!reply_made(*result, error))
        return false;
    if (app_twin(app))
        return check_twin(app_twin(app), *result, error);
    return true;
}

static const Parameter PHOTOS = {.name = "photos",
                                 .type = PARAMETER_TEXT,
                                 .value = "DIR",
                                 .help = "load the cube in these pictures, as scan reads them",
                                 .is_local = true};

static const Parameter REVIEW = {.name = "review",
                                 .type = PARAMETER_FLAG,
                                 .help = "show the scan, sure or not, and let you correct it"};

const Command COMMAND_RUN = {
    .name = "run",
    .summary = "Solve the cube once: scan, solve, turn and confirm",
    .usage = "[--rig FILE]\n--twin [STATE | --scramble MOVES | --photos DIR]",
    .examples = "fourfold run --twin\n"
                "fourfold run --twin --photos photos/\n"
                "fourfold run --rig my-robot.ini\n"
                "fourfold run --twin --seed 7 --clock virtual --json",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &PARAMETER_TWIN, &PARAMETER_FLAWS,
                                   &PARAMETER_SCRAMBLE, &PHOTOS, &REVIEW, &PARAMETER_SPEED,
                                   &PARAMETER_SEED, &PARAMETER_CLOCK, &PARAMETER_RIG,
                                   &PARAMETER_ORDER, &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE,
                                   &PARAMETER_TIME, &PARAMETER_THREADS, NULL},
    .thread = THREAD_CONTROL,
    .handler = run_attempt,
};

// run: one attempt that is not recorded.
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/commands/robot/series_events.h"
#include "vision/disk_scan.h"

static const char *const CUBE_SOURCES[] = {"state", "scramble", "photos", NULL};

// Stickers and photos show their own size, and so come before the twin that they are put in. The
// cube's size is 0 if the request has neither.
static bool read_seen_cube(const json_t *parameters, Cube *cube, Error *error)
{
    const char *photos = request_text(parameters, "photos");
    int size = 0;
    Scan scan = {0};
    const bool ok = request_size(parameters, &size, error) &&
                    request_one_of(parameters, CUBE_SOURCES, false, error) &&
                    (photos ? disk_scan_read(photos, size, &scan, error)
                            : !request_text(parameters, "state") ||
                                  request_cube(parameters, size, &scan.cube, error));
    *cube = scan.cube;
    return ok;
}

static Plant *plant_for(Host *host, const json_t *parameters, int size, Error *error)
{
    json_t *declared = json_copy((json_t *)parameters);
    if (size)
        json_object_set_new(declared, "puzzle", json_string(puzzle_name((Puzzle)size)));
    Plant *plant = plant_homed(host, declared, error);
    json_decref(declared);
    return plant;
}

// The twin knows better than its camera.
static bool check_twin(Twin *twin, json_t *result, Error *error)
{
    const Cube end = twin_cube(twin);
    if (cube_is_solved(&end))
        return true;
    error_record(error, ERROR_FAILED, "the camera took an unsolved cube for a solved one");
    json_object_update_new(result, json_pack("{sb ss}", "solved", false, "reason", error->message));
    return false;
}

static bool run_attempt(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    Cube cube;
    Plant *plant = read_seen_cube(parameters, &cube, error)
                       ? plant_for(host, parameters, cube.size, error)
                       : NULL;
    Follower follower = {.plant = plant, .result = result};
    Series series;
    if (!plant || !plant_check_twin_only(plant, parameters, CUBE_SOURCES, error) ||
        !plant_check_twin_only(plant, parameters, (const char *[]){"seed", NULL}, error) ||
        (request_text(parameters, "scramble") &&
         !request_cube(parameters, plant->fitted.rig.kinematics.size, &cube, error)) ||
        !latch_check_ready(&plant->station.latch, error) ||
        !follower_plan_series(&follower, parameters, &series, error))
        return false;
    if (cube.size)
        twin_load_cube(plant->twin, &cube);
    follower.stocks_twin = !cube.size;
    series.start = START_ON_BUTTON_IF_ANY;
    return series_run(&plant->station, &series, error) && reply_made(*result, error) &&
           (!plant->twin || check_twin(plant->twin, *result, error));
}

static const Parameter PHOTOS = {"photos", PARAMETER_TEXT, "DIR",
                                 .help = "load the cube in these pictures, as scan reads them",
                                 .is_local = true};

static const Parameter REVIEW = {"review", PARAMETER_FLAG,
                                 .help = "show the scan, sure or not, and let you correct it"};

const Method METHOD_RUN = {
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
    .venue = VENUE_CONTROL,
    .handler = run_attempt,
};

// run: one attempt that is not recorded.
#include "app/commands/parameters.h"
#include "app/commands/robot/given_cube.h"
#include "app/commands/solving/target.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/puzzle/target.h"

// Checks the twin's own cube, which the camera may have misread or never seen.
static bool check_twin(Twin *twin, const Cube *target, json_t *result, Error *error)
{
    const Cube end = twin_cube(twin);
    if (target_is_reached(&end, target))
        return true;
    error_record(error, ERROR_FAILED, "%s",
                 request_flag(result, "confirmed")
                     ? "the camera took an unsolved cube for a solved one"
                     : "every move was made, but the twin's cube is not solved");
    json_object_update_new(result, json_pack("{sb sb ss}", "solved", false, "confirmed", false,
                                             "reason", error->message));
    return false;
}

static bool run_attempt(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Scan given;
    Robot *robot = given_cube_open_robot(app, parameters, &given, error);
    if (!robot)
        return false;
    if (!app_check_twin_only(app, parameters, (const char *[]){"seed", NULL}, error))
        return false;
    if (!given_cube_check(app, &given, false, 1, error))
        return false;
    Target asked;
    if (!target_read(parameters, &asked, error))
        return false;
    Cube target;
    if (!target_cube(&asked, app_rig(app)->kinematics.size, request_text(parameters, "state"),
                     &target, error))
        return false;
    const RigCameras *cameras = &app_rig(app)->cameras;
    const bool loads =
        request_flag(parameters, "load") || (cameras->is_by_hand && !given.cube.size);
    if (!(loads ? latch_check_homed : latch_check_ready)(robot_latch(robot), error))
        return false;

    SeriesEvents events = {.app = app, .result = result};
    Series series;
    if (!series_events_prepare(&events, parameters, &series, error))
        return false;
    given_cube_choose_source(&events, &given, &series);
    if (app_twin(app) && cameras->count) // the twin only holds the given cube, and scans it
        series.source = CUBE_SCANNED;
    series.target = target.size ? &target : NULL;
    series.loads = loads;
    series.start = START_ON_BUTTON_IF_ANY;
    series.reviews = request_flag(parameters, "review");
    if (!series_run(robot, &series, error))
        return false;
    if (!reply_made(*result, error))
        return false;
    if (series.target)
        json_object_set_new(*result, "target", record_state(series.target));
    if (app_twin(app))
        return check_twin(app_twin(app), series.target, *result, error);
    return true;
}

static const Parameter REVIEW = {.name = "review",
                                 .type = PARAMETER_FLAG,
                                 .help = "show the scan, sure or not, and let you correct it"};

const Command COMMAND_RUN = {
    .name = "run",
    .summary = "Solve the cube once: scan, solve, turn and confirm",
    .usage = "[--rig FILE] [--load] [STATE | --scramble MOVES | --photos DIR]\n--twin [STATE | "
             "--scramble MOVES | --photos DIR]",
    .examples = "fourfold run --twin\n"
                "fourfold run --twin --photos photos/\n"
                "fourfold run --twin --target cube-in-cube\n"
                "fourfold run --rig my-robot.ini\n"
                "fourfold run --rig my-robot.ini --load --scramble \"R U F2\"\n"
                "fourfold run --twin --seed 7 --clock virtual --json",
    .parameters =
        (const Parameter *const[]){
            &PARAMETER_STATE, &PARAMETER_TWIN, &PARAMETER_FLAWS, &PARAMETER_SCRAMBLE,
            &PARAMETER_PHOTOS, &PARAMETER_TARGET, &PARAMETER_LOAD, &REVIEW, &PARAMETER_SPEED,
            &PARAMETER_SEED, &PARAMETER_CLOCK, &PARAMETER_RIG, &PARAMETER_ORDER,
            &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE, &PARAMETER_TIME, &PARAMETER_THREADS, NULL},
    .thread = THREAD_CONTROL,
    .can_pause = true,
    .handler = run_attempt,
};

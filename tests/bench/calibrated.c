// Calibrates the cameras of a rig's twin, and scans random cubes on it as an
// attempt does, but with no recovery and without learning from solves. Prints how many scans were
// right, refused and wrong; the mean milliseconds of CPU time for the last stop's frames and for
// resolving; and how many right scans would have blamed a moved camera. Misses go to standard
// error.
//
// usage: calibrated RIG SEED COUNT
#include "calibration/calibration.h"
#include "common/puzzle/pieces.h"
#include "controller/look.h"
#include "twin/twin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CALIBRATING_PERCENT = 40, MAINS_HZ = 50 };

typedef struct {
    Twin *twin;
    const char *seed;
    Random random;
    long count, right, wrong, blamed;
    double frames_ms, resolve_ms;
    ScanPlan scan_plan;
    Pose planned_from;
} ScanSeries;

static double cpu_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

// Reads the frames again, to time what is left to do once the last of them have come.
static bool time_reading(ScanSeries *series, const Controller *controller,
                         const CapturedFrames *frames, Error *error)
{
    const Rig *rig = controller->parts.rig;
    Observations *observations = observations_new(rig, controller->parts.vision_calibration, error);
    if (!observations)
        return false;
    double start_ms = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const CapturedFrame *frame = &frames->items[i];
        start_ms = frame->camera ? start_ms : cpu_ms();
        observations_add(observations, frame->camera, &frame->picture, frame->stickers, error);
    }
    const double read_ms = cpu_ms();
    observations_resolve(observations, &controller->vision, &(Scan){0}, &(double){0}, error);
    series->frames_ms += read_ms - start_ms;
    series->resolve_ms += cpu_ms() - read_ms;
    series->blamed += !observations_check_cameras(observations, error);
    observations_free(observations);
    return true;
}

static bool plan_scan(ScanSeries *series, const Controller *controller, Error *error)
{
    const Pose *pose = &controller->state.pose;
    if (series->scan_plan.count && memcmp(pose, &series->planned_from, sizeof *pose) == 0)
        return true;
    scan_plan_release(&series->scan_plan);
    series->planned_from = *pose;
    return scan_plan_make_partial(&controller->planner->routes, &controller->parts.rig->cameras,
                                  &controller->state, NULL, true, &series->scan_plan, error);
}

static bool scan_one(ScanSeries *series, Controller *controller, long index, Error *error)
{
    const Cube truth = pieces_random_cube(controller->parts.rig->kinematics.size, &series->random);
    twin_load_cube(series->twin, &truth);
    if (!plan_scan(series, controller, error))
        return false;
    CapturedFrames frames = {0};
    Scan scan = {0};
    const LookResult result = look_at_cube(controller, &series->scan_plan, &frames, &scan, error);
    const bool is_right = result == LOOK_SURE && cube_equals_up_to_colours(&scan.cube, &truth);
    series->right += is_right;
    series->wrong += result == LOOK_SURE && !is_right;
    if (!is_right)
        fprintf(stderr, "%s, seed %s, cube %ld, %zu frames, odds %.1e: %s\n",
                controller->parts.rig->kinematics.name, series->seed, index, frames.count,
                1 - scan.confidence, result == LOOK_SURE ? "WRONG" : error->message);
    const bool ok =
        is_right ? time_reading(series, controller, &frames, error) : result != LOOK_FAILED;
    captured_frames_release(&frames);
    return ok && controller_regrip(controller, error);
}

static bool scan_all(RobotMotion *motion, void *context, Error *error)
{
    ScanSeries *series = context;
    for (long i = 0; i < series->count; i++) {
        Controller *controller = motion_new_controller(motion, 100, error);
        if (!controller || !scan_one(series, controller, i, error))
            return false;
    }
    return true;
}

static void ignore_message(void *context, const char *message)
{
    (void)context, (void)message;
}

static void ignore_notice(void *context, const Error *notice)
{
    (void)context, (void)notice;
}

static void ignore_result(void *context, const char *step, json_t *report)
{
    (void)context, (void)step, (void)report;
}

static bool is_homed(void *context, Error *error)
{
    (void)context, (void)error;
    return true;
}

static bool calibrate(Robot *robot, RigCalibration *calibration, Error *error)
{
    char folder[PATH_MAX];
    Tables *tables = table_store_default_folder(folder, error)
                         ? tables_open(&(TableStore){.folder = folder}, error)
                         : NULL;
    const CalibrationRequest request = {.robot = robot,
                                        .calibration = calibration,
                                        .has_ideal_motors = true,
                                        .before_homed_step = is_homed,
                                        .options = {.tables = tables,
                                                    .speed_percent = CALIBRATING_PERCENT,
                                                    .mains_hz = MAINS_HZ,
                                                    .on_progress = ignore_message,
                                                    .on_result = ignore_result}};
    const bool ok = tables && calibration_run(&request, error);
    tables_free(tables);
    return ok;
}

static bool run(RigCalibration *calibration, ScanSeries *series, Error *error)
{
    CalibratedRig *calibrated = rig_calibration_rig(calibration);
    rig_calibration_use_ideal_motors(calibration);
    Clock clock = {.is_virtual = true};
    const Cube solved = cube_solved(calibrated->rig.kinematics.size);
    series->twin = twin_new(&calibrated->rig, &clock, &solved, random_next(&series->random), error);
    Robot *robot = series->twin ? robot_new(error) : NULL;
    RobotConfig config = {.rig = &calibrated->rig,
                          .rig_text = rig_calibration_rig_text(calibration),
                          .vision_calibration = &calibrated->vision_calibration,
                          .clock = &clock};
    if (robot)
        twin_get_devices(series->twin, &config.simulated_driver, config.simulated_cameras);
    const bool ok =
        robot && robot_take_rig(robot, &config, error) && calibrate(robot, calibration, error) &&
        robot_run_motion(robot, (MotionKind){.needs_cameras = true}, scan_all, series, error);
    robot_free(robot);
    twin_free(series->twin);
    scan_plan_release(&series->scan_plan);
    return ok;
}

int main(int count, char **words)
{
    Error error = {.message = "usage: calibrated RIG SEED COUNT"};
    RigCalibration *calibration =
        count == 4 ? rig_calibration_new(words[1], 0, ignore_notice, NULL, &error) : NULL;
    if (!calibration) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    ScanSeries series = {.seed = words[2],
                         .random.state = strtoull(words[2], NULL, 10),
                         .count = strtol(words[3], NULL, 10)};
    // A twin that cannot be calibrated has all its scans counted as refused.
    if (!run(calibration, &series, &error))
        fprintf(stderr, "%s, seed %s: %s\n", words[1], words[2], error.message);
    rig_calibration_free(calibration);
    const double timed = series.right ? (double)series.right : 1;
    printf("%ld %ld %ld %.2f %.2f %ld\n", series.right, series.count - series.right - series.wrong,
           series.wrong, series.frames_ms / timed, series.resolve_ms / timed, series.blamed);
    return 0;
}

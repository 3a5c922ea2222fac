// The table of calibration's steps, and the loop that runs them.
#include "calibration/calibration.h"

#include "calibration/steps.h"
#include "common/base/memory.h"

#include <strings.h>

typedef struct {
    const char *name;
    const char *other_spelling; // or NULL
    bool (*run)(const Calibrator *calibrator, json_t *report, Error *error);
    // In place of `run`, for a step that starts its own motions. It runs only when it is named.
    bool (*run_alone)(const Calibrator *calibrator, Robot *robot, json_t *report, Error *error);
    MotionKind kind; // any cameras are opened too, unless the step finds the positions
    bool is_of_motors; // rather than of cameras
} CalibrationStep;

static const CalibrationStep STEPS[] = {
    {.name = "motors", .run = motor_step_run, .kind.finds_positions = true, .is_of_motors = true},
    {.name = "camera", .run = camera_step_run},
    {.name = "colours",
     .other_spelling = "colors",
     .run = colour_step_run,
     .kind.needs_cube = true},
    {.name = "speed", .run = speed_step_run, .kind.may_lose_steps = true, .is_of_motors = true},
    {.name = "settling", .run = settling_step_run, .kind.needs_cube = true},
    {.name = "overlap", .run_alone = overlap_step_run}};

// Returns why the step cannot run, or NULL if it can.
static const char *find_obstacle(const CalibrationRequest *request, const Calibrator *calibrator,
                                 const CalibrationStep *step)
{
    const Rig *rig = &calibrator->calibrated->rig;
    const bool is_open = robot_latch(request->robot)->state == LATCH_OPEN;
    if (step->is_of_motors && kinematics_has_sketch(&rig->kinematics))
        return "the sketch drives its own motors";
    if (step->is_of_motors && request->has_ideal_motors)
        return "this twin's motors are ideal; --flaws gives one that needs it";
    if (!step->is_of_motors && !rig->cameras.count)
        return rig->cameras.is_by_hand ? "the rig has no fixed camera" : "the rig has no camera";
    if (step->run_alone == overlap_step_run)
        return overlap_step_obstacle(calibrator);
    if (step->run == settling_step_run && is_open)
        return "it needs a cube in the arms";
    if (calibrator_can_ask(&request->options))
        return NULL;
    if (step->run == motor_step_run)
        return "it needs someone to watch the arms";
    if (step->is_of_motors && !is_open)
        return "it needs the arms to be open and empty";
    if (!step->is_of_motors && is_open)
        return "it needs a cube in the arms";
    return NULL;
}

static bool check_stickers_are_located(const RigCameras *cameras, Error *error)
{
    for (int i = 0; i < cameras->count; i++)
        if (!cameras->at[i].is_located)
            return FAIL(error, ERROR_FAILED, "the stickers of [%s] have not been found yet",
                        cameras->at[i].name) ||
                   FAIL_SUGGESTING(error, "", "calibrate camera");
    return true;
}

typedef struct {
    const CalibrationStep *step;
    Calibrator calibrator;
    json_t *report;
} StepTask;

// No moves overlap during a step, since the rig's tolerances may be too wide for it as it now is.
static bool run_in_motion(RobotMotion *motion, void *context, Error *error)
{
    const StepTask *task = context;
    Calibrator calibrator = task->calibrator;
    calibrator.motion = motion;
    Kinematics *kinematics = &calibrator.calibrated->rig.kinematics;
    const Tolerances tolerances = tolerances_of(kinematics);
    if (kinematics_has_tolerances(kinematics) &&
        !calibrator_use_tolerances(&calibrator, &(Tolerances){0}, error))
        return false;
    const bool ok = task->step->run(&calibrator, task->report, error);
    tolerances_apply(&tolerances, kinematics);
    return ok;
}

static bool measure(Robot *robot, StepTask *task, Error *error)
{
    const RigCameras *cameras = &task->calibrator.calibrated->rig.cameras;
    if (task->step->run == colour_step_run && !check_stickers_are_located(cameras, error))
        return false;
    if (task->step->run_alone)
        return task->step->run_alone(&task->calibrator, robot, task->report, error);
    MotionKind kind = task->step->kind;
    kind.needs_cameras = cameras->count > 0 && !kind.finds_positions;
    return robot_run_motion(robot, kind, run_in_motion, task, error);
}

static bool measure_and_keep(const CalibrationRequest *request, StepTask *task, Error *error)
{
    if (measure(request->robot, task, error))
        return rig_calibration_keep(request->calibration, request->robot, task->step->name,
                                    task->report, error);
    rig_calibration_take_back(request->calibration, request->robot);
    return false;
}

static bool run_step(const CalibrationRequest *request, const Calibrator *calibrator,
                     const CalibrationStep *step, Error *error)
{
    const CalibrationOptions *options = &request->options;
    if (!step->kind.finds_positions && !request->before_homed_step(options->context, error))
        return false;
    StepTask task = {step, *calibrator, json_object()};
    calibrator_tell(calibrator, "Calibrating: %s", step->name);
    const VisionCalibration *vision = &calibrator->calibrated->vision_calibration;
    const int solve_frames = vision_calibration_count_solve_frames(vision);
    const bool ok = measure_and_keep(request, &task, error);
    if (solve_frames && !vision_calibration_count_solve_frames(vision))
        calibrator_tell(calibrator, "The new colours replace what %d frames of solves had taught",
                        solve_frames);
    if (ok)
        options->on_result(options->context, step->name, task.report);
    else
        error_append(error, "; the %s step has changed nothing", step->name);
    json_decref(task.report);
    return ok;
}

static bool is_named(const CalibrationStep *step, const char *name)
{
    if (strcasecmp(name, step->name) == 0)
        return true;
    return step->other_spelling && strcasecmp(name, step->other_spelling) == 0;
}

bool calibration_run(const CalibrationRequest *request, Error *error)
{
    const Calibrator calibrator = {.options = &request->options,
                                   .calibrated = rig_calibration_rig(request->calibration)};
    for (const CalibrationStep *step = STEPS; step < STEPS + COUNT_OF(STEPS); step++) {
        if (request->step ? !is_named(step, request->step) : step->run_alone != NULL)
            continue;
        const char *obstacle = find_obstacle(request, &calibrator, step);
        if (obstacle && request->step)
            return FAIL(error, ERROR_FAILED, "cannot calibrate %s: %s", step->name, obstacle);
        if (obstacle)
            calibrator_tell(&calibrator, "Leaving out %s: %s", step->name, obstacle);
        else if (!run_step(request, &calibrator, step, error))
            return false;
    }
    return true;
}

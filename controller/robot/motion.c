// Brackets every motion with the latch, and implements the handle that procedures move through.
#include "controller/robot/motion.h"

#include "controller/robot/devices.h"
#include "controller/robot/homing/homing.h"
#include "controller/robot/homing/sketch_routines.h"

struct RobotMotion {
    Robot *robot;
    Controller *controller; // the latest from motion_new_controller, or NULL
};

// Closing a stopped sketch may wait for its answer to a whole solution.
enum { LATE_ANSWER_MS = 600000 };

// What a motion does first. That decides how a sketch is homed after a reset.
typedef enum { FIRST_OTHER, FIRST_GRIP, FIRST_HOMING } FirstStep;

static bool read_positions(Robot *robot, int32_t steps[JOINT_COUNT], Error *error)
{
    Driver *driver = &robot->supervisor.driver;
    if (driver->get_positions(driver, steps))
        return true;
    if (robot->hardware && !hardware_check_positions(robot->hardware, error))
        return FAIL_IN(error, "stopped");
    return FAIL(error, ERROR_FAILED, "a device was lost at the end of the motion");
}

// After a stop that came before the first move: the joints are still at the latched steps, unless
// the stop itself lost them.
static void latch_stop_before_motion(Robot *robot, Latch *before, const Error *why)
{
    const bool is_lost = robot->hardware && !hardware_check_positions(robot->hardware, &(Error){0});
    devices_save_latch(robot, is_lost ? LATCH_UNKNOWN : LATCH_STOPPED, why->message, before->steps,
                       &(Error){0});
    robot->driver_has_positions = false;
}

// A sketch that has stopped or failed is opened anew, so that no late answer to its last command is
// taken for the next one's.
static void forget_stopped_sketch(Robot *robot)
{
    Driver *attached = robot->supervisor.attached;
    if (!attached || !kinematics_has_sketch(&robot->config.rig->kinematics))
        return;
    if (attached->pause(attached, 0, &(Error){0}))
        return;
    supervisor_extend_watchdog(&robot->supervisor, LATE_ANSWER_MS);
    if (robot->hardware)
        devices_close_motors(robot);
    else
        robot->supervisor.driver.clear_stop(&robot->supervisor.driver);
}

// Sends a sketch its `setup` before anything else. If opening the port has reset a sketch that was
// homed, that is homed again, unless the motion itself homes it.
static bool set_up_sketch(Robot *robot, const Latch *before, FirstStep first, Error *error)
{
    const Rig *rig = robot->config.rig;
    const SketchCommands *sketch = &rig->kinematics.sketch;
    Driver *driver = &robot->supervisor.driver;
    robot->supervisor.is_released = before->state == LATCH_OPEN;
    if (!kinematics_has_sketch(&rig->kinematics) || !robot->hardware || robot->is_sketch_set_up)
        return true;
    if (!driver->set_positions(driver, before->steps, error))
        return false;
    if (!sketch_routines_send(rig, driver, ROUTINE_SETUP, error))
        return false;
    robot->supervisor.is_released = before->state == LATCH_OPEN;
    robot->is_sketch_set_up = true;
    if (first == FIRST_HOMING || !sketch->resets_on_open || !sketch->routines[ROUTINE_HOME].count)
        return true;
    if (first == FIRST_GRIP) // a person holds a cube in place, so the robot is not empty
        return sketch_routines_send(rig, driver, ROUTINE_HOME, error);
    return sketch_routines_home(rig, driver, before->state == LATCH_OPEN, error);
}

// Saves the state that a crash would leave. A sketch that cannot be homed is never unknown, but any
// motion may open its arms, so the file says that they are open.
static bool latch_as_moving(Robot *robot, Error *error)
{
    static const char reason[] = "the program ended in mid-motion";
    const bool can_grip = robot->config.rig->kinematics.sketch.routines[ROUTINE_GRIP].count;
    if (robot->latch.floor != LATCH_READY || !can_grip)
        return latch_save(&robot->latch, LATCH_UNKNOWN, reason, NULL, error);
    Latch on_disk = robot->latch;
    return latch_save(&on_disk, LATCH_OPEN, reason, NULL, error);
}

// Opens the motors, and saves the latch as unknown. With `keeps_positions`, it then gives the
// driver the positions that the latch had, which is the first thing that can move a motor.
static bool begin_motion(Robot *robot, bool keeps_positions, FirstStep first, Error *error)
{
    Driver *driver = &robot->supervisor.driver;
    if (!devices_open_motors(robot, error))
        return false;
    // Opening a board takes seconds, in which a stop may have come.
    if (keeps_positions && robot->latch.state == LATCH_UNKNOWN)
        return latch_check_homed(&robot->latch, error);
    if (!supervisor_check_continue(&robot->supervisor, error))
        return false;
    Latch before = robot->latch;
    if (!latch_as_moving(robot, error)) {
        robot->latch = before;
        return false;
    }
    devices_show_signals(robot, 0);
    if (keeps_positions && !driver->set_positions(driver, before.steps, error)) {
        latch_stop_before_motion(robot, &before, error);
        return false;
    }
    robot->driver_has_positions = true;
    // Homing an open robot only grips the cube.
    const bool only_grips = first == FIRST_HOMING && keeps_positions && before.state == LATCH_OPEN;
    if (!set_up_sketch(robot, &before, only_grips ? FIRST_GRIP : first, error)) {
        driver->stop(driver, error->message);
        latch_stop_before_motion(robot, &before, error);
        return false;
    }
    return true;
}

static bool clear_stop_and_begin(Robot *robot, bool keeps_positions, Error *error)
{
    Driver *driver = &robot->supervisor.driver;
    forget_stopped_sketch(robot);
    if (robot->latch.state == LATCH_UNKNOWN && robot->hardware)
        devices_close_motors(robot); // hardware that has lost its positions never moves again
    if (robot->supervisor.attached)
        driver->clear_stop(driver);
    robot->driver_has_positions = false;
    return begin_motion(robot, keeps_positions, FIRST_HOMING, error);
}

// A command that mends the failure's cause matters more than homing, which the next motion asks for
// anyway. A sketch may need no homing.
static void suggest_homing(LatchState state, Error *error)
{
    if (state > LATCH_STOPPED || *error->remedy.command)
        return;
    if (*error->remedy.advice)
        error_append(error, "; %s", error->remedy.advice);
    if (state == LATCH_UNKNOWN)
        error_suggest(error, "before you go on, take the cube out", "home --empty");
    else
        error_suggest(error, "before you go on,", "home");
}

// Latches how the robot is left. `ok` is the procedure's result, whose error is kept if it failed.
// `stopped_state` is the state to latch if the driver has stopped at known positions.
static bool end_motion(Robot *robot, bool ok, LatchState stopped_state, Error *error)
{
    Driver *driver = robot->supervisor.attached;
    if (!driver) { // the procedure could not open the motors again
        devices_save_latch(robot, LATCH_UNKNOWN, error->message, NULL, &(Error){0});
        return false;
    }
    int32_t steps[JOINT_COUNT];
    Error why;
    Error unsaved;
    const bool has_positions = read_positions(robot, steps, &why);
    supervisor_rest(&robot->supervisor);
    const bool has_stopped = !driver->pause(driver, 0, &why);
    if (has_stopped || !has_positions) {
        if (ok)
            *error = why;
        devices_close_cameras(robot); // one that has stalled gets a fresh start
        LatchState state = has_positions ? stopped_state : LATCH_UNKNOWN;
        if (robot->latch.floor == LATCH_READY) // it cannot be homed, but its arms may be open
            state = devices_state_at(robot, steps);
        devices_save_latch(robot, state, error->message, steps, &unsaved);
        suggest_homing(robot->latch.state, error);
        return false;
    }
    if (!devices_save_latch(robot, devices_state_at(robot, steps), "", steps,
                            ok ? error : &unsaved))
        return false;
    return ok;
}

static bool call_procedure(Robot *robot, MotionProcedure *procedure, void *context, Error *error)
{
    RobotMotion motion = {.robot = robot};
    atomic_store(&robot->is_in_motion, true);
    const bool ok = procedure(&motion, context, error);
    controller_free(motion.controller);
    atomic_store(&robot->is_in_motion, false);
    return ok;
}

static void stop_after_failure(Robot *robot, const Error *why)
{
    Driver *driver = &robot->supervisor.driver;
    if (robot->supervisor.attached)
        driver->stop(driver, why->message);
}

static bool check_can_move(const Robot *robot, Error *error)
{
    if (!devices_check_idle(robot, error))
        return false;
    if (robot->config.lack)
        return FAIL_AS(error, robot->config.lack);
    return true;
}

// The latch is checked before the cameras are opened, since that takes seconds.
static bool prepare(Robot *robot, MotionKind kind, Error *error)
{
    if (!check_can_move(robot, error))
        return false;
    if (kind.needs_cube && !latch_check_ready(&robot->latch, error))
        return false;
    if (!kind.needs_cameras)
        return true;
    if (!kind.finds_positions && !latch_check_homed(&robot->latch, error))
        return false;
    return devices_open_cameras(robot, error);
}

static bool begin_kind(Robot *robot, MotionKind kind, Error *error)
{
    robot_poll(robot);
    if (kind.finds_positions)
        return clear_stop_and_begin(robot, false, error);
    if (!latch_check_homed(&robot->latch, error))
        return false;
    forget_stopped_sketch(robot);
    return begin_motion(robot, true, kind.grips_cube ? FIRST_GRIP : FIRST_OTHER, error);
}

bool robot_run_motion(Robot *robot, MotionKind kind, MotionProcedure *procedure, void *context,
                      Error *error)
{
    if (!prepare(robot, kind, error))
        return false;
    if (!begin_kind(robot, kind, error))
        return false;
    const bool ok = call_procedure(robot, procedure, context, error);
    if (!kind.may_lose_steps && !kind.finds_positions)
        return end_motion(robot, ok, LATCH_STOPPED, error);
    if (!ok)
        stop_after_failure(robot, error);
    // The procedure may have changed the motors' values, and has counted the steps by the new ones.
    if (robot->supervisor.attached)
        robot->latch.motors = latch_hash_motors(robot->config.rig);
    return end_motion(robot, ok, LATCH_UNKNOWN, error);
}

static bool home_empty(RobotMotion *motion, void *context, Error *error)
{
    (void)context;
    return homing_without_cube(motion->robot->config.rig, motion_driver(motion), error);
}

static bool home_with_cube(RobotMotion *motion, void *latch_before, Error *error)
{
    const Latch *before = latch_before;
    return homing_with_cube(motion->robot->config.rig, motion_driver(motion), before->steps,
                            before->state != LATCH_OPEN, error);
}

static bool check_can_home(const Robot *robot, bool empty, bool zeroed_by_hand, Error *error)
{
    if (!empty && robot->latch.state == LATCH_UNKNOWN)
        return latch_check_homed(&robot->latch, error);
    if (empty && !robot->config.simulated_driver)
        return homing_check_sensors(robot->config.rig, zeroed_by_hand, error);
    return true;
}

bool robot_home(Robot *robot, bool empty, bool zeroed_by_hand, Error *error)
{
    if (!check_can_move(robot, error))
        return false;
    robot_poll(robot);
    Latch before = robot->latch;
    if (!check_can_home(robot, empty, zeroed_by_hand, error))
        return false;
    if (!clear_stop_and_begin(robot, !empty, error))
        return false;
    const bool ok = call_procedure(robot, empty ? home_empty : home_with_cube, &before, error);
    if (!ok)
        stop_after_failure(robot, error);
    return end_motion(robot, ok, empty ? LATCH_UNKNOWN : LATCH_STOPPED, error);
}

const RobotConfig *motion_config(const RobotMotion *motion)
{
    return &motion->robot->config;
}

Driver *motion_driver(RobotMotion *motion)
{
    return &motion->robot->supervisor.driver;
}

ControllerParts motion_parts(RobotMotion *motion)
{
    const Robot *robot = motion->robot;
    ControllerParts parts = {.rig = robot->config.rig,
                             .clock = robot->config.clock,
                             .driver = motion_driver(motion),
                             .vision_calibration = robot->config.vision_calibration,
                             .planner = robot->planner};
    devices_list_cameras(robot, parts.cameras);
    return parts;
}

static bool reach_starting_pose(RobotMotion *motion, int32_t steps[JOINT_COUNT], Error *error)
{
    Robot *robot = motion->robot;
    if (!read_positions(robot, steps, error))
        return false;
    if (devices_state_at(robot, steps) == LATCH_READY)
        return true;
    if (!homing_with_cube(robot->config.rig, motion_driver(motion), steps, false, error))
        return false;
    return read_positions(robot, steps, error);
}

Controller *motion_new_controller(RobotMotion *motion, int speed_percent, Error *error)
{
    int32_t steps[JOINT_COUNT];
    controller_free(motion->controller);
    motion->controller = NULL;
    if (!reach_starting_pose(motion, steps, error))
        return NULL;
    ControllerParts parts = motion_parts(motion);
    parts.motor_steps = steps;
    parts.speed_percent = speed_percent;
    motion->controller = controller_new(&parts, error);
    return motion->controller;
}

bool motion_positions(RobotMotion *motion, int32_t steps[JOINT_COUNT], Error *error)
{
    return read_positions(motion->robot, steps, error);
}

bool motion_is_open_at(const RobotMotion *motion, const int32_t steps[JOINT_COUNT])
{
    return devices_state_at(motion->robot, steps) == LATCH_OPEN;
}

bool motion_check_continue(RobotMotion *motion, Error *error)
{
    static const PromptText go_on = {
        .prompt = PROMPT_READY,
        .is_pause = true,
        .message = "The robot has paused, because nobody was following it. Keep your hands clear: "
                   "it will move again"};
    Supervisor *supervisor = &motion->robot->supervisor;
    if (!supervisor_check_continue(supervisor, error))
        return false;
    if (supervisor->unfinished || !atomic_load(&supervisor->is_unattended))
        return true;
    return motion_ask(motion, go_on, NULL, error);
}

bool motion_is_held(RobotMotion *motion)
{
    return supervisor_is_held(&motion->robot->supervisor);
}

void motion_note_rest(RobotMotion *motion)
{
    supervisor_rest(&motion->robot->supervisor);
}

void motion_extend_watchdog(RobotMotion *motion, int64_t ms)
{
    supervisor_extend_watchdog(&motion->robot->supervisor, ms);
}

bool motion_ask(RobotMotion *motion, PromptText text, Answer *answer, Error *error)
{
    Robot *robot = motion->robot;
    const RobotListener *listener = &robot->config.listener;
    Driver *driver = motion_driver(motion);
    supervisor_ask(&robot->supervisor, text.prompt); // first, since the answer may come at once
    const bool button_answers =
        prompt_takes_button(text.prompt) && driver->start_button(driver) != BUTTON_ABSENT;
    if (listener->on_prompt)
        listener->on_prompt(listener->context, &text, button_answers);
    return supervisor_await(&robot->supervisor, answer ? answer : &(Answer){0}, error);
}

void motion_show_signals(RobotMotion *motion, unsigned signals)
{
    devices_show_signals(motion->robot, signals);
}

bool motion_renew_planner(RobotMotion *motion, Error *error)
{
    Robot *robot = motion->robot;
    controller_free(motion->controller);
    motion->controller = NULL;
    Planner *planner = planner_new(&robot->config.rig->kinematics, error);
    if (!planner)
        return false;
    planner_free(robot->planner);
    robot->planner = planner;
    return true;
}

bool motion_reopen_motors(RobotMotion *motion, Error *error)
{
    Robot *robot = motion->robot;
    if (robot->hardware)
        devices_close_motors(robot);
    robot->driver_has_positions = devices_open_motors(robot, error);
    return robot->driver_has_positions;
}

bool motion_reopen_cameras(RobotMotion *motion, Error *error)
{
    devices_close_cameras(motion->robot);
    const bool ok = devices_open_cameras(motion->robot, error);
    if (motion->controller)
        devices_list_cameras(motion->robot, motion->controller->parts.cameras);
    return ok;
}

const CameraReport *motion_camera_report(const RobotMotion *motion, int camera)
{
    const Cameras *cameras = motion->robot->cameras;
    return cameras ? cameras_report(cameras, camera) : NULL;
}

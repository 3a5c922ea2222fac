// Every motion is bracketed by the latch: it says "unknown" meanwhile, in case the program dies.
#include "controller/robot/robot.h"

#include "common/base/io/text.h"
#include "controller/robot/latch/last_rig.h"
#include "controller/robot/homing/homing.h"

#include <string.h>

enum { OPENING_MS = 30000 };

bool station_is_simulated(const Station *station)
{
    return station->parts.robot.driver != NULL;
}

bool station_take(Station *station, const StationParts *parts, Error *error)
{
    const Rig *rig = parts->robot.rig;
    *station = (Station){
        .parts = *parts, .rig = rig, .driver = &parts->supervisor->driver, .latch.lock = -1};
    if (!(station->planner = planner_new(&rig->kinematics, error)))
        return false;
    if (station_is_simulated(station)) {
        Driver *driver = parts->robot.driver;
        if (driver->get_positions(driver, station->latch.steps))
            station->latch.state = station_pose_at(station, station->latch.steps);
        else
            text_append(station->latch.reason, sizeof station->latch.reason,
                        "it has never been homed");
        station->latch.motors = latch_hash_motors(rig);
        station->latch.size = rig->kinematics.size;
        supervisor_attach(parts->supervisor, parts->robot.driver, parts->robot.clock);
    } else if (!(rig->wiring.device_count ||
                 FAIL(error, ERROR_INPUT, "rig %s has no motors", rig->kinematics.name)) ||
               !latch_take(&station->latch, rig, error)) {
        return false;
    }
    parts->on_latch(parts->context, &station->latch);
    return true;
}

// Latches an emergency stop, or any other loss of the motors' positions, that came while the robot
// was at rest. Returns whether there was one to latch.
static bool latch_lost_positions(Station *station)
{
    Error why;
    if (!station->machine || station->latch.state == LATCH_UNKNOWN)
        return false;
    if (hardware_check_positions(station->machine, &why))
        return false;
    error_add_context(&why, "stopped");
    latch_save(&station->latch, LATCH_UNKNOWN, why.message, NULL, &(Error){0});
    return true;
}

static void close_motors(Station *station)
{
    latch_lost_positions(station);
    supervisor_attach(station->parts.supervisor, NULL, NULL);
    hardware_free(station->machine);
    station->machine = NULL;
    station->is_placed = false;
}

static void tell_of_cameras(const Station *station, bool are_open)
{
    const ControllerParts robot = station_parts(station);
    if (station->parts.on_cameras)
        station->parts.on_cameras(station->parts.context, are_open ? robot.cameras : NULL);
}

static void close_cameras(Station *station)
{
    if (station->cameras)
        tell_of_cameras(station, false);
    cameras_free(station->cameras);
    station->cameras = NULL;
}

void station_release(Station *station)
{
    tell_of_cameras(station, false);
    close_motors(station);
    close_cameras(station);
    latch_release(&station->latch);
    planner_free(station->planner);
    station->planner = NULL;
}

void station_show(Station *station, unsigned signals)
{
    if (station->parts.supervisor->attached)
        station->driver->set_signals(station->driver, signals);
}

static void announce_latch(Station *station)
{
    if (station->latch.state <= LATCH_STOPPED)
        station_show(station, 1U << SIGNAL_FAULT);
    station->parts.on_latch(station->parts.context, &station->latch);
}

bool station_connect_motors(Station *station, Error *error)
{
    const StationParts *parts = &station->parts;
    if (parts->supervisor->attached)
        return true;
    supervisor_extend_watchdog(parts->supervisor, OPENING_MS);
    if (!last_rig_save(station->latch.folder, parts->rig_text, error))
        return false;
    station->machine = (parts->open_machine ? parts->open_machine : hardware_open)(
        station->rig, parts->robot.clock, parts->signal, error);
    if (!station->machine)
        return false;
    supervisor_attach(parts->supervisor, hardware_driver(station->machine), parts->robot.clock);
    station_show(station, station->latch.state <= LATCH_STOPPED ? 1U << SIGNAL_FAULT : 0);
    if (latch_lost_positions(station))
        announce_latch(station);
    return true;
}

bool station_connect_cameras(Station *station, Error *error)
{
    supervisor_extend_watchdog(station->parts.supervisor, OPENING_MS);
    if (!station->rig->cameras.count)
        return FAIL(error, ERROR_INPUT, "rig %s has no [camera] to scan with",
                    station->rig->kinematics.name);
    if (!station_is_simulated(station) && !station->cameras &&
        !(station->cameras = cameras_open(&station->rig->cameras, error)))
        return false;
    tell_of_cameras(station, true);
    return true;
}

static bool latch_as(Station *station, LatchState state, const char *reason, int32_t *steps,
                     Error *error)
{
    EACH_ARM (arm, &station->rig->kinematics)
        if (steps && station->rig->kinematics.arms[arm].turns)
            steps[joint_of_wrist(arm)] %=
                station->rig->wiring.motors[joint_of_wrist(arm)].steps_per_turn;
    const bool saved = latch_save(&station->latch, state, reason, steps, error);
    announce_latch(station);
    return saved;
}

Button station_watch(Station *station)
{
    Driver *driver = station->parts.supervisor->attached;
    Error why;
    Error unsaved;
    if (latch_lost_positions(station))
        announce_latch(station);
    if (!driver || driver->pause(driver, 0, &why))
        return driver ? driver->start_button(driver) : BUTTON_ABSENT;
    int32_t steps[JOINT_COUNT];
    if (!station->is_placed && station->machine) {
        close_motors(station); // the next command tries again
    } else if (station->latch.state != LATCH_UNKNOWN) {
        const LatchState state = driver->get_positions(driver, steps) ? LATCH_STOPPED : LATCH_UNKNOWN;
        if (state != station->latch.state)
            latch_as(station, state, why.message, steps, &unsaved);
    }
    return BUTTON_ABSENT;
}

// After a stop that came before the first move: the joints are still at the latched steps, unless
// the stop itself lost them.
static void latch_stop_before_motion(Station *station, Latch *before, const Error *why)
{
    const bool is_lost =
        station->machine && !hardware_check_positions(station->machine, &(Error){0});
    latch_as(station, is_lost ? LATCH_UNKNOWN : LATCH_STOPPED, why->message, before->steps,
             &(Error){0});
    station->is_placed = false;
}

static bool begin_motion(Station *station, bool keeps_positions, Error *error)
{
    if (!station_connect_motors(station, error))
        return false;
    // Opening a board takes seconds, in which a stop may have come.
    if (keeps_positions && station->latch.state == LATCH_UNKNOWN)
        return latch_check_homed(&station->latch, error);
    if (!supervisor_check_continue(station->parts.supervisor, error))
        return false;
    Latch before = station->latch;
    if (!latch_save(&station->latch, LATCH_UNKNOWN, "the program ended in mid-motion", NULL,
                    error)) {
        station->latch = before;
        return false;
    }
    station_show(station, 0);
    if (keeps_positions && !station->driver->set_positions(station->driver, before.steps, error)) {
        latch_stop_before_motion(station, &before, error);
        return false;
    }
    station->is_placed = true;
    return true;
}

bool station_begin(Station *station, Error *error)
{
    station_watch(station);
    return latch_check_homed(&station->latch, error) && begin_motion(station, true, error);
}

LatchState station_pose_at(const Station *station, const int32_t steps[JOINT_COUNT])
{
    bool open = true;
    bool ready = true;
    EACH_JOINT (joint, &station->rig->kinematics) {
        const RigMotor *motor = &station->rig->wiring.motors[joint];
        open &= !joint_is_slide(joint) || steps[joint] == motor->depth[0];
        ready &= joint_is_slide(joint)
                     ? steps[joint] ==
                           motor->depth[station->rig->kinematics.arms[joint_arm(joint)].start_depth]
                     : steps[joint] % (motor->steps_per_turn / 4) == 0;
    }
    // Some rigs hold the cube with no slide in, and so are never open.
    open &= !mechanism_holds(&station->rig->kinematics, &(Pose){0});
    return open ? LATCH_OPEN : ready ? LATCH_READY : LATCH_JOGGED;
}

bool station_positions(Station *station, int32_t steps[JOINT_COUNT], Error *error)
{
    if (station->driver->get_positions(station->driver, steps))
        return true;
    if (station->machine && !hardware_check_positions(station->machine, error))
        return FAIL_IN(error, "stopped");
    return FAIL(error, ERROR_FAILED, "a device was lost at the end of the motion");
}

// `stopped` is the state if the driver has stopped at known positions.
static bool end_motion(Station *station, bool ok, LatchState stopped, Error *error)
{
    Driver *driver = station->parts.supervisor->attached;
    int32_t steps[JOINT_COUNT];
    Error why;
    Error unsaved;
    const bool trusted = station_positions(station, steps, &why);
    supervisor_rest(station->parts.supervisor);
    const bool runs = driver->pause(driver, 0, &why) && trusted;
    if (ok && !runs)
        *error = why;
    ok = ok && runs;
    if (!runs)
        close_cameras(station); // one that has stalled gets a fresh start
    return latch_as(station,
                    runs      ? station_pose_at(station, steps)
                    : trusted ? stopped
                              : LATCH_UNKNOWN,
                    runs ? "" : error->message, steps, ok ? error : &unsaved) &&
           ok;
}

bool station_end(Station *station, bool ok, Error *error)
{
    return end_motion(station, ok, LATCH_STOPPED, error);
}

static bool begin_again(Station *station, bool keeps_positions, Error *error)
{
    if (station->latch.state == LATCH_UNKNOWN && station->machine)
        close_motors(station); // a machine that has lost its positions never moves again
    if (station->parts.supervisor->attached)
        station->driver->clear_stop(station->driver);
    station->is_placed = false;
    return begin_motion(station, keeps_positions, error);
}

bool station_begin_afresh(Station *station, Error *error)
{
    station_watch(station);
    return begin_again(station, false, error);
}

bool station_end_afresh(Station *station, bool ok, Error *error)
{
    if (!station->parts.supervisor->attached) { // it could not be opened again
        latch_as(station, LATCH_UNKNOWN, error->message, NULL, &(Error){0});
        return false;
    }
    if (!ok)
        station->driver->stop(station->driver, error->message);
    station->latch.motors = latch_hash_motors(station->rig);
    return end_motion(station, ok, LATCH_UNKNOWN, error);
}

bool station_home(Station *station, bool empty, bool zeroed_by_hand, Error *error)
{
    station_watch(station);
    const Latch before = station->latch;
    if (!empty && before.state == LATCH_UNKNOWN)
        return latch_check_homed(&before, error);
    if (empty && !station_is_simulated(station) &&
        !homing_check_sensors(station->rig, zeroed_by_hand, error))
        return false;
    if (!begin_again(station, !empty, error))
        return false;
    const bool ok = empty ? homing_without_cube(station->rig, station->driver, error)
                          : homing_with_cube(station->rig, station->driver, before.steps,
                                             before.state != LATCH_OPEN, error);
    if (!ok)
        station->driver->stop(station->driver, error->message);
    return end_motion(station, ok, empty ? LATCH_UNKNOWN : LATCH_STOPPED, error);
}

ControllerParts station_parts(const Station *station)
{
    ControllerParts parts = station->parts.robot;
    parts.driver = station->driver;
    parts.planner = station->planner;
    for (int i = 0; station->cameras && i < station->rig->cameras.count; i++)
        parts.cameras[i] = cameras_get(station->cameras, i);
    return parts;
}

Controller *station_robot(Station *station, int speed_percent, Error *error)
{
    int32_t steps[JOINT_COUNT];
    if (!station_positions(station, steps, error) ||
        (station_pose_at(station, steps) != LATCH_READY &&
         !(homing_with_cube(station->rig, station->driver, steps, false, error) &&
           station_positions(station, steps, error))))
        return NULL;
    ControllerParts parts = station_parts(station);
    parts.motor_steps = steps;
    parts.speed_percent = speed_percent;
    return controller_new(&parts, error);
}

bool station_ask(Station *station, Prompt prompt, const char *message, Answer *answer, Error *error)
{
    supervisor_ask(station->parts.supervisor, prompt);
    station->parts.on_prompt(station->parts.context, prompt, message);
    return supervisor_await(station->parts.supervisor, answer ? answer : &(Answer){0}, error);
}

bool station_reopen_motors(Station *station, Error *error)
{
    if (station->machine)
        close_motors(station);
    return station->is_placed = station_connect_motors(station, error);
}

bool station_reopen_cameras(Station *station, Controller *robot, Error *error)
{
    close_cameras(station);
    const bool ok = station_connect_cameras(station, error);
    const ControllerParts parts = station_parts(station);
    memcpy(robot->parts.cameras, parts.cameras, sizeof parts.cameras);
    return ok;
}

void station_close_devices(Station *station)
{
    tell_of_cameras(station, false);
    if (station->machine)
        close_motors(station);
    close_cameras(station);
}

bool station_refit(Station *station, Error *error)
{
    const uint64_t motors = latch_hash_motors(station->rig);
    Planner *planner = planner_new(&station->rig->kinematics, error);
    if (!planner)
        return false;
    planner_free(station->planner);
    station->planner = planner;
    if (motors == station->latch.motors)
        return true;
    station->latch.motors = motors;
    return latch_as(station, LATCH_UNKNOWN, "the rig's motors have changed", NULL, error);
}

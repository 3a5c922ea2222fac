// A robot's life between motions: taking a rig, opening devices, and watching for stops at rest.
#include "controller/robot/robot.h"

#include "common/base/cancel.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "controller/robot/devices.h"
#include "vision/frame.h"

Robot *robot_new(Error *error)
{
    Robot *robot = memory_new(1, sizeof *robot, error);
    if (!robot)
        return NULL;
    supervisor_init(&robot->supervisor);
    robot->latch.lock = -1;
    return robot;
}

void robot_free(Robot *robot)
{
    if (!robot)
        return;
    robot_drop_rig(robot);
    supervisor_release(&robot->supervisor);
    free(robot);
}

void robot_drop_rig(Robot *robot)
{
    if (!devices_check_idle(robot, &(Error){0}))
        return;
    devices_close_all(robot);
    supervisor_attach(&robot->supervisor, NULL, NULL);
    robot->supervisor.observer = (DriverObserver){0};
    latch_release(&robot->latch);
    planner_free(robot->planner);
    robot->planner = NULL;
    robot->latch = (Latch){.lock = -1};
    robot->config = (RobotConfig){0};
    robot->driver_has_positions = false;
}

// A simulated robot's latch is only in memory, and starts from where its driver says that it is.
static void attach_simulated_driver(Robot *robot)
{
    const RobotConfig *config = &robot->config;
    Driver *driver = config->simulated_driver;
    Latch *latch = &robot->latch;
    latch->floor = latch_floor_of(config->rig);
    if (driver->get_positions(driver, latch->steps))
        latch->state = devices_state_at(robot, latch->steps);
    else
        text_append(latch->reason, sizeof latch->reason, "it has never been homed");
    latch->motors = latch_hash_motors(config->rig);
    latch->size = config->rig->kinematics.size;
    supervisor_attach(&robot->supervisor, driver, config->clock);
}

static bool make_planner_and_latch(Robot *robot, Error *error)
{
    const Rig *rig = robot->config.rig;
    if (robot->config.lack)
        return latch_take(&robot->latch, rig, error);
    robot->planner = planner_new(&rig->kinematics, error);
    if (!robot->planner)
        return false;
    if (robot->config.simulated_driver) {
        attach_simulated_driver(robot);
        return true;
    }
    if (!rig->wiring.device_count)
        return FAIL(error, ERROR_INPUT, "rig %s has no motors", rig->kinematics.name);
    return latch_take(&robot->latch, rig, error);
}

bool robot_take_rig(Robot *robot, const RobotConfig *config, Error *error)
{
    if (atomic_load(&robot->is_in_motion))
        return devices_check_idle(robot, error);
    robot_drop_rig(robot);
    robot->config = *config;
    if (!config->open_hardware)
        robot->config.open_hardware = hardware_open;
    robot->supervisor.observer = config->observer;
    supervisor_allow_for_sketch(&robot->supervisor, config->rig);
    if (!make_planner_and_latch(robot, error)) {
        robot_drop_rig(robot);
        return false;
    }
    if (config->listener.on_latch)
        config->listener.on_latch(config->listener.context, &robot->latch);
    return true;
}

static bool follow_edited_rig(Robot *robot, Error *error)
{
    const uint64_t motors = latch_hash_motors(robot->config.rig);
    Planner *planner = planner_new(&robot->config.rig->kinematics, error);
    if (!planner)
        return false;
    planner_free(robot->planner);
    robot->planner = planner;
    if (motors == robot->latch.motors)
        return true;
    robot->latch.motors = motors;
    return devices_save_latch(robot, LATCH_UNKNOWN, "the rig's motors have changed", NULL, error);
}

bool robot_edit_rig(Robot *robot, bool (*edit)(void *context, Error *error), void *context,
                    Error *error)
{
    if (!devices_check_idle(robot, error))
        return false;
    devices_close_all(robot);
    if (!edit(context, error))
        return false;
    if (!follow_edited_rig(robot, error))
        return false;
    if (!robot->config.keeps_devices_open)
        return true;
    return robot_restore_devices(robot, error);
}

bool robot_open_cameras(Robot *robot, Error *error)
{
    if (!devices_check_idle(robot, error))
        return false;
    return devices_open_cameras(robot, error);
}

bool robot_take_picture(Robot *robot, int index, Picture *picture, Error *error)
{
    if (!robot_open_cameras(robot, error))
        return false;
    Camera *cameras[RIG_CAMERAS_MAX];
    devices_list_cameras(robot, cameras);
    if (frame_take_picture(cameras[index], clock_now_ns(robot->config.clock), picture, error))
        return true;
    devices_close_cameras(robot); // one that has stalled gets a fresh start
    return false;
}

bool robot_open_devices(Robot *robot, Error *error)
{
    if (!devices_check_idle(robot, error))
        return false;
    if (robot->config.lack)
        return true; // each test opens what it needs
    if (!devices_open_motors(robot, error))
        return false;
    if (!rig_cameras_in_all(&robot->config.rig->cameras))
        return true;
    return devices_open_cameras(robot, error);
}

bool robot_restore_devices(Robot *robot, Error *error)
{
    const CancelToken *token = cancel_attach(NULL);
    const bool ok = robot_open_devices(robot, error);
    cancel_attach(token);
    return ok;
}

static void latch_stop_at_rest(Robot *robot, Driver *driver, const Error *why)
{
    if (robot->hardware && !robot->driver_has_positions) {
        devices_close_motors(robot); // the next command tries again
        return;
    }
    if (robot->latch.state == latch_state_for(&robot->latch, LATCH_UNKNOWN))
        return;
    int32_t steps[JOINT_COUNT];
    const LatchState state = driver->get_positions(driver, steps) ? LATCH_STOPPED : LATCH_UNKNOWN;
    if (latch_state_for(&robot->latch, state) != robot->latch.state)
        devices_save_latch(robot, state, why->message, steps, &(Error){0});
}

Button robot_poll(Robot *robot)
{
    Driver *driver = robot->supervisor.attached;
    Error why;
    if (!driver)
        return BUTTON_ABSENT;
    if (!devices_check_idle(robot, &why))
        return BUTTON_ABSENT;
    if (devices_latch_lost_positions(robot))
        devices_announce_latch(robot);
    if (driver->pause(driver, 0, &why))
        return driver->start_button(driver);
    latch_stop_at_rest(robot, driver, &why);
    return BUTTON_ABSENT;
}

const Latch *robot_latch(const Robot *robot)
{
    return &robot->latch;
}

const Planner *robot_planner(const Robot *robot)
{
    return robot->planner;
}

void robot_extend_watchdog(Robot *robot, int64_t ms)
{
    supervisor_extend_watchdog(&robot->supervisor, ms);
}

void robot_reset_requests(Robot *robot)
{
    if (!atomic_load(&robot->is_in_motion)) // a running motion must not lose its stop
        supervisor_reset(&robot->supervisor);
}

void robot_stop(Robot *robot, const char *reason)
{
    supervisor_stop(&robot->supervisor, reason);
}

void robot_abandon(Robot *robot)
{
    supervisor_abandon(&robot->supervisor);
}

void robot_set_unattended(Robot *robot, bool is_unattended)
{
    atomic_store(&robot->supervisor.is_unattended, is_unattended);
}

void robot_finish(Robot *robot)
{
    atomic_store(&robot->supervisor.is_finishing, true);
}

bool robot_is_finishing(Robot *robot)
{
    return atomic_load(&robot->supervisor.is_finishing);
}

void robot_hold(Robot *robot)
{
    supervisor_hold(&robot->supervisor);
}

void robot_end_hold(Robot *robot)
{
    atomic_store(&robot->supervisor.held_until_ns, 0);
}

bool robot_answer(Robot *robot, Prompt only, Answer answer)
{
    return supervisor_answer(&robot->supervisor, only, answer);
}

Prompt robot_prompt(Robot *robot)
{
    return supervisor_prompt(&robot->supervisor);
}

bool robot_is_alive(Robot *robot)
{
    return supervisor_is_alive(&robot->supervisor);
}

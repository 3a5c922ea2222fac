// Opens and closes a robot's motors and cameras, and keeps the latch true to them.
#include "controller/robot/devices.h"

#include "common/base/memory.h"
#include "controller/robot/latch/last_rig.h"
#include "controller/robot/latch/lost_positions.h"

enum { OPENING_MS = 30000 };

bool devices_check_idle(const Robot *robot, Error *error)
{
    if (!robot->config.rig)
        return FAIL(error, ERROR_FAILED, "the robot has no rig");
    if (atomic_load(&robot->is_in_motion))
        return FAIL(error, ERROR_BUSY, "the robot is in the middle of a motion");
    return true;
}

void devices_show_signals(Robot *robot, unsigned signals)
{
    Driver *driver = &robot->supervisor.driver;
    robot->signals = signals;
    if (robot->supervisor.attached)
        driver->set_signals(driver, signals | (unsigned)robot->is_lit << SIGNAL_LIGHT);
}

static bool needs_homing(const Robot *robot)
{
    return robot->latch.state == LATCH_UNKNOWN || robot->latch.state == LATCH_STOPPED;
}

void devices_announce_latch(Robot *robot)
{
    const RobotListener *listener = &robot->config.listener;
    if (needs_homing(robot))
        devices_show_signals(robot, 1U << SIGNAL_FAULT);
    if (listener->on_latch)
        listener->on_latch(listener->context, &robot->latch);
}

bool devices_save_latch(Robot *robot, LatchState state, const char *reason, int32_t *steps,
                        Error *error)
{
    const Rig *rig = robot->config.rig;
    EACH_ARM (arm, &rig->kinematics)
        if (steps && rig->kinematics.arms[arm].turns)
            steps[joint_of_wrist(arm)] %= rig->wiring.motors[joint_of_wrist(arm)].steps_per_turn;
    const bool is_saved = latch_save(&robot->latch, state, reason, steps, error);
    devices_announce_latch(robot);
    return is_saved;
}

bool devices_latch_lost_positions(Robot *robot)
{
    if (!robot->hardware)
        return false;
    return lost_positions_latch(robot->hardware, &robot->latch);
}

LatchState devices_state_at(const Robot *robot, const int32_t steps[JOINT_COUNT])
{
    const Rig *rig = robot->config.rig;
    const bool can_grip = rig->kinematics.sketch.routines[ROUTINE_GRIP].count;
    if (kinematics_has_sketch(&rig->kinematics))
        return robot->supervisor.is_released && can_grip ? LATCH_OPEN : LATCH_READY;
    // Some rigs hold the cube with no slide in, and so are never open.
    bool is_open = !mechanism_holds(&rig->kinematics, &(Pose){0});
    bool is_ready = true;
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        if (joint_is_slide(joint)) {
            const int start_depth = rig->kinematics.arms[joint_arm(joint)].start_depth;
            is_open &= steps[joint] == motor->depth[0];
            is_ready &= steps[joint] == motor->depth[start_depth];
        } else {
            is_ready &= steps[joint] % (motor->steps_per_turn / 4) == 0;
        }
    }
    if (is_open)
        return LATCH_OPEN;
    return is_ready ? LATCH_READY : LATCH_JOGGED;
}

const Rig *devices_open_rig(const Robot *robot)
{
    return robot->partial ? &robot->partial->rig : robot->config.rig;
}

static bool open_hardware(Robot *robot, Error *error)
{
    const RobotConfig *config = &robot->config;
    supervisor_extend_watchdog(&robot->supervisor, OPENING_MS);
    if (!last_rig_save(robot->latch.folder, config->rig_text, error))
        return false;
    robot->hardware =
        config->open_hardware(devices_open_rig(robot), config->clock, config->signal, error);
    if (!robot->hardware)
        return false;
    supervisor_attach(&robot->supervisor, hardware_driver(robot->hardware), config->clock);
    devices_show_signals(robot, needs_homing(robot) ? 1U << SIGNAL_FAULT : 0);
    if (devices_latch_lost_positions(robot))
        devices_announce_latch(robot);
    return true;
}

bool devices_open_motors(Robot *robot, Error *error)
{
    if (robot->partial)
        devices_close_motors(robot);
    if (robot->supervisor.attached)
        return true;
    return open_hardware(robot, error);
}

bool devices_open_portion(Robot *robot, RigPortion portion, Error *error)
{
    const RigPortion open = robot->partial ? robot->partial->portion : (RigPortion){0};
    if (open.devices == portion.devices && open.joints == portion.joints &&
        open.has_pwm_light == portion.has_pwm_light)
        return true;
    devices_close_motors(robot);
    robot->partial = memory_new(1, sizeof *robot->partial, error);
    if (!robot->partial)
        return false;
    partial_rig_make(robot->config.rig, portion, robot->partial);
    if (open_hardware(robot, error))
        return true;
    devices_close_motors(robot);
    return false;
}

void devices_close_motors(Robot *robot)
{
    devices_latch_lost_positions(robot);
    supervisor_attach(&robot->supervisor, NULL, NULL);
    hardware_free(robot->hardware);
    robot->hardware = NULL;
    free(robot->partial);
    robot->partial = NULL;
    robot->is_sketch_set_up = false;
    robot->driver_has_positions = false;
}

void devices_list_cameras(const Robot *robot, Camera *cameras[RIG_CAMERAS_MAX])
{
    for (int i = 0; i < RIG_CAMERAS_MAX; i++)
        cameras[i] = robot->config.simulated_cameras[i];
    for (int i = 0; robot->cameras && i < rig_cameras_in_all(&robot->config.rig->cameras); i++)
        cameras[i] = cameras_get(robot->cameras, i);
}

static void lend_cameras(const Robot *robot, Camera *const *cameras)
{
    const RobotListener *listener = &robot->config.listener;
    if (listener->on_cameras)
        listener->on_cameras(listener->context, cameras);
}

static void pass_on_camera_notice(const Robot *robot)
{
    const RobotListener *listener = &robot->config.listener;
    Error notice;
    if (!robot->cameras || !listener->on_notice)
        return;
    if (cameras_take_notice(robot->cameras, &notice))
        listener->on_notice(listener->context, notice.message);
}

static void switch_light(Robot *robot, bool is_on)
{
    if (robot->is_lit == is_on)
        return;
    robot->is_lit = is_on;
    devices_show_signals(robot, robot->signals);
}

// Opens the devices that have the light. Of an unfinished rig, it opens no others.
static bool open_light(Robot *robot, Error *error)
{
    if (robot->hardware && wiring_devices_with_light(&devices_open_rig(robot)->wiring))
        return true;
    if (!robot->config.lack)
        return devices_open_motors(robot, error);
    const unsigned devices = wiring_devices_with_light(&robot->config.rig->wiring);
    return devices_open_portion(robot, (RigPortion){.devices = devices, .has_pwm_light = true},
                                error);
}

// A camera chooses its exposure when it is opened, so the light must be on by then.
static bool open_real_cameras(Robot *robot, Error *error)
{
    const Rig *rig = robot->config.rig;
    if (wiring_devices_with_light(&rig->wiring)) {
        if (!open_light(robot, error))
            return FAIL_IN(error, "cannot switch the scan light on");
        switch_light(robot, true);
        hardware_await_light(robot->hardware);
    }
    if (!robot->cameras)
        robot->cameras = cameras_open(&rig->cameras, error);
    if (!robot->cameras)
        switch_light(robot, false);
    return robot->cameras != NULL;
}

bool devices_open_cameras(Robot *robot, Error *error)
{
    const Rig *rig = robot->config.rig;
    supervisor_extend_watchdog(&robot->supervisor, OPENING_MS);
    if (!rig_cameras_in_all(&rig->cameras))
        return FAIL(error, ERROR_INPUT, "rig %s has no [camera] to scan with",
                    rig->kinematics.name);
    if (!robot->config.simulated_driver && !open_real_cameras(robot, error))
        return false;
    Camera *cameras[RIG_CAMERAS_MAX];
    devices_list_cameras(robot, cameras);
    lend_cameras(robot, cameras);
    pass_on_camera_notice(robot);
    return true;
}

void devices_close_cameras(Robot *robot)
{
    if (robot->cameras)
        lend_cameras(robot, NULL);
    cameras_free(robot->cameras);
    robot->cameras = NULL;
    switch_light(robot, false);
}

void devices_close_all(Robot *robot)
{
    lend_cameras(robot, NULL); // simulated ones too
    if (robot->hardware)
        devices_close_motors(robot);
    devices_close_cameras(robot);
}

// Opens the devices that are plugged in, and polls them. It does not wait through the driver, which
// refuses that once the emergency stop has been pressed.
#include "controller/robot/bringup/pin_test.h"

#include "controller/robot/devices.h"
#include "motion/drivers/link/port_names.h"

#include <stdlib.h>

enum { POLL_MS = 4, WATCHDOG_MS = 5000, DARK_MS = 500, READING_NOISE = 20 };

// Returns the devices that can be opened, as bits. `absence` gets the reason for leaving one out.
static unsigned find_devices(const Robot *robot, Error *absence)
{
    const Wiring *wiring = &robot->config.rig->wiring;
    unsigned devices = 0;
    for (int index = 0; index < wiring->device_count; index++) {
        const RigDevice *device = &wiring->devices[index];
        if (device->kind->takes_moves) // it has no pins, and opening it could restart it
            continue;
        glob_t paths = {0};
        if (!device->kind->has_port || port_names_find("", device, &paths, absence))
            devices |= 1U << index;
        else
            error_add_context(absence, "leaving out %s", wiring_name_device(device).text);
        globfree(&paths);
    }
    return devices;
}

// The steppers are in the portion, so that the hardware notices when they lose their power.
static RigPortion portion_of(const Rig *rig, unsigned devices, bool with_light)
{
    RigPortion portion = {.devices = devices, .has_pwm_light = with_light};
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        if (!motor->is_servo && devices >> motor->device & 1)
            portion.joints |= 1U << joint;
    }
    return portion;
}

// Opening a board restarts it, and its slides then relax.
static bool check_keeps_cube(const Robot *robot, Error *error)
{
    const Rig *rig = robot->config.rig;
    if (robot->latch.state == LATCH_UNKNOWN || robot->latch.state == LATCH_OPEN)
        return true;
    if (kinematics_has_sketch(&rig->kinematics)) // its port is not opened
        return true;
    if (kinematics_carries_cube(&rig->kinematics) || kinematics_fixes_centres(&rig->kinematics))
        return true;
    return FAIL(error, ERROR_FAILED,
                "the arms may hold a cube, which opening the devices could drop") ||
           FAIL_SUGGESTING(error, "before you try again, hold the cube", "%s",
                           robot->latch.state == LATCH_STOPPED ? "home --empty" : "jog --release");
}

static bool open_devices(Robot *robot, bool with_light, Error *error)
{
    const RobotListener *listener = &robot->config.listener;
    if (!devices_check_idle(robot, error))
        return false;
    if (robot->config.simulated_driver)
        return FAIL(error, ERROR_INPUT, "the twin has no inputs and no outputs") ||
               FAIL_SUGGESTING(error, "unless the service has your robot's file,", "--rig FILE");
    robot_poll(robot);
    if (robot->hardware && !robot->partial)
        return true;
    Error absence = {0};
    unsigned devices = find_devices(robot, &absence);
    if (!devices && kinematics_has_sketch(&robot->config.rig->kinematics))
        return FAIL(error, ERROR_INPUT,
                    "a sketch's pins are its own; put a button or a lamp in a [gpio] section");
    if (!devices) // opening them says why
        devices = (1U << robot->config.rig->wiring.device_count) - 1;
    else if (absence.kind != ERROR_NONE && listener->on_notice)
        listener->on_notice(listener->context, absence.message);
    const RigPortion open = robot->partial ? robot->partial->portion : (RigPortion){0};
    if (open.devices == devices && open.has_pwm_light >= with_light)
        return true;
    if (!check_keeps_cube(robot, error))
        return false;
    return devices_open_portion(robot, portion_of(robot->config.rig, devices, with_light), error);
}

static void pause_briefly(Robot *robot)
{
    Clock *clock = robot->config.clock;
    supervisor_extend_watchdog(&robot->supervisor, WATCHDOG_MS);
    clock_wait_until(clock, clock_now_ns(clock) + POLL_MS * NS_PER_MS);
}

// Reads every device's inputs. If one is lost, it closes them all, so that the next test starts
// afresh.
static bool read_devices(Robot *robot, DeviceInputs inputs[DEVICES_MAX], Error *error)
{
    const bool ok = hardware_read_inputs(robot->hardware, inputs, error);
    if (devices_latch_lost_positions(robot))
        devices_announce_latch(robot);
    if (!ok)
        devices_close_motors(robot);
    return ok;
}

static InputState state_of(const RigInput *input, const DeviceInputs *device)
{
    const bool states[] = {[INPUT_STOP] = device->emergency_stop_is_open,
                           [INPUT_START] = device->start_is_pressed,
                           [INPUT_HOME] = device->active_homes >> input->joint & 1,
                           [INPUT_FAULT] = device->driver_has_fault};
    const int level =
        input->kind == INPUT_HOME ? device->home_levels[input->joint] : device->start_level;
    return (InputState){states[input->kind], input->is_analogue ? level : -1};
}

static bool has_changed(InputState before, InputState now)
{
    return now.is_active != before.is_active || (now.reading < 0) != (before.reading < 0) ||
           abs(now.reading - before.reading) >= READING_NOISE;
}

bool pin_test_watch_inputs(Robot *robot, InputWatch watch, Error *error)
{
    RigInput inputs[RIG_INPUTS_MAX];
    if (!open_devices(robot, false, error))
        return false;
    const int count = wiring_list_inputs(&devices_open_rig(robot)->wiring, inputs);
    if (!count)
        return FAIL(error, ERROR_INPUT,
                    "the rig file has no inputs; give a device a stop_pin or a start_pin, or a "
                    "motor a home_pin");
    const int64_t end_ns = clock_now_ns(robot->config.clock) + watch.ms * NS_PER_MS;
    InputState shown[RIG_INPUTS_MAX] = {0};
    for (bool is_first = true;; is_first = false) {
        DeviceInputs devices[DEVICES_MAX];
        if (!read_devices(robot, devices, error))
            return false;
        for (int i = 0; i < count; i++) {
            const InputState state = state_of(&inputs[i], &devices[inputs[i].device]);
            if (!is_first && !has_changed(shown[i], state))
                continue;
            watch.on_input(watch.context, &inputs[i], state);
            shown[i] = state;
        }
        if (clock_now_ns(robot->config.clock) >= end_ns)
            return true;
        if (!supervisor_check_wanted(&robot->supervisor, &(Error){0}))
            return true;
        pause_briefly(robot);
    }
}

static bool wait_with_output(Robot *robot, int ms, Error *error)
{
    const int64_t end_ns = clock_now_ns(robot->config.clock) + ms * NS_PER_MS;
    while (clock_now_ns(robot->config.clock) < end_ns) {
        if (!read_devices(robot, (DeviceInputs[DEVICES_MAX]){0}, error))
            return false;
        if (!supervisor_check_wanted(&robot->supervisor, error))
            return false;
        pause_briefly(robot);
    }
    return true;
}

bool pin_test_switch_output(Robot *robot, Signal signal, int ms, Error *error)
{
    if (!open_devices(robot, signal == SIGNAL_LIGHT, error))
        return false;
    if (!*wiring_name_output_place(&devices_open_rig(robot)->wiring, signal).text)
        return FAIL(error, ERROR_FAILED, "%s is on a board that is not plugged in; check its cable",
                    wiring_name_output(signal));
    if (signal == SIGNAL_LIGHT && robot->is_lit) { // it must be seen to come on
        devices_close_cameras(robot);
        if (!wait_with_output(robot, DARK_MS, error))
            return false;
    }
    devices_show_signals(robot, 1U << signal);
    const bool ok = wait_with_output(robot, ms, error);
    devices_show_signals(robot, 0);
    if (signal != SIGNAL_FAULT) // that lamp must be seen to go out
        devices_announce_latch(robot);
    return ok;
}

// Watches the devices for faults, and decides whether the motors' positions survive them.
#include "motion/drivers/hardware/faults.h"

static const char EMERGENCY_STOP[] = "the stop input is open";
static const char DRIVER_FAULT[] = "a motor driver reports a fault";

void faults_halt(Hardware *hardware, const Error *reason)
{
    if (hardware_is_halted(hardware))
        return;
    error_record(&hardware->fault, ERROR_FAILED, "stopped: %s", reason->message);
    for (int device = 0; device < hardware->rig->wiring.device_count; device++) {
        link_stop(&hardware->devices[device].link, clock_now_ns(hardware->clock));
        hardware->devices[device].must_resend_signals = true;
    }
}

static Error device_error(const Hardware *hardware, int device, const char *what)
{
    const RigDevice *named = &hardware->rig->wiring.devices[device];
    Error reason;
    error_record(&reason, ERROR_FAILED, "%s%s: %s", named->is_gpio ? "" : "board ", named->name,
                 what);
    return reason;
}

void faults_halt_for(Hardware *hardware, int device, const char *what)
{
    const Error reason = device_error(hardware, device, what);
    faults_halt(hardware, &reason);
}

// Records, for good, that a motor may have moved uncounted. The first reason is kept.
static void lose_positions(Hardware *hardware, int device, const char *what)
{
    if (hardware->positions_lost.kind == ERROR_NONE)
        hardware->positions_lost = device_error(hardware, device, what);
}

static int joint_on(const Hardware *hardware, int device, int channel)
{
    EACH_JOINT (joint, &hardware->rig->kinematics)
        if (hardware->rig->wiring.motors[joint].device == device &&
            hardware->rig->wiring.motors[joint].channel == channel)
            return joint;
    return 0;
}

// A board's state keeps only its first reason to stop, and an idle board has none. The inputs also
// show an emergency stop that came after another stop, or before the first motion.
static void check_inputs(Hardware *hardware, int device)
{
    const BoardConfig *config = &hardware->devices[device].setup.config;
    const PinSet seen = hardware->devices[device].link.inputs_seen;
    // The emergency stop cuts the steppers' power. It leaves the servos powered.
    if (seen & config->emergency_stop && rig_has_steppers(hardware->rig))
        lose_positions(hardware, device, EMERGENCY_STOP);
    if (seen & config->fault)
        lose_positions(hardware, device, DRIVER_FAULT);
}

// Halts every device if this one has stopped by itself.
static void check_state(Hardware *hardware, int device)
{
    static const struct {
        const char *what;
        bool loses_positions;
    } states[] = {
        [BOARD_UNCONFIGURED] = {"it was reset", true},
        [BOARD_POSITIONS_UNSET] = {"it was reset", true},
        [BOARD_STOPPED_BY_HOST] = {"it was told to stop", false},
        [BOARD_EMERGENCY_STOP] = {EMERGENCY_STOP, false},
        [BOARD_DRIVER_FAULT] = {DRIVER_FAULT, true},
        [BOARD_MISSED_HOME] = {"missed its home sensor", true},
        [BOARD_HOST_SILENT] = {"it heard nothing from the host for 250 ms", false},
        [BOARD_LATE] = {"it fell out of step with the other devices", false},
        [BOARD_BAD_REQUEST] = {"it refused a request", true},
    };
    const BoardStatus *status = &hardware->devices[device].link.status;
    if (status->state == BOARD_READY)
        return;
    const int state = status->state <= BOARD_BAD_REQUEST ? status->state : BOARD_BAD_REQUEST;
    Error what;
    error_record(&what, ERROR_FAILED, "%s", states[state].what);
    if (state == BOARD_MISSED_HOME)
        error_record(&what, ERROR_FAILED, "%s %s",
                     joint_name(joint_on(hardware, device, status->culprit)).text,
                     states[state].what);
    if (states[state].loses_positions)
        lose_positions(hardware, device, what.message);
    if (state == BOARD_EMERGENCY_STOP && rig_has_steppers(hardware->rig))
        lose_positions(hardware, device, what.message);
    faults_halt_for(hardware, device, what.message);
}

static void check_device(Hardware *hardware, int device)
{
    BoardLink *link = &hardware->devices[device].link;
    if (!link_service(link, clock_now_ns(hardware->clock))) {
        Error what;
        error_record(&what, ERROR_FAILED, "lost: %s", link->lost.message);
        lose_positions(hardware, device, what.message);
        faults_halt_for(hardware, device, what.message);
        return;
    }
    check_inputs(hardware, device);
    if (hardware->are_positions_set)
        check_state(hardware, device);
}

void faults_check_devices(Hardware *hardware)
{
    for (int device = 0; device < hardware->rig->wiring.device_count; device++)
        check_device(hardware, device);
    if (!hardware->are_positions_set)
        return;
    if (hardware->positions_lost.kind != ERROR_NONE)
        faults_halt(hardware, &hardware->positions_lost);
}

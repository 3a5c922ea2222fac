// Watches a machine's devices for faults, and decides whether the motors' positions survive them.
#include "motion/drivers/hardware/state.h"

static const char EMERGENCY_STOP[] = "the stop input is open";
static const char DRIVER_FAULT[] = "a motor driver reports a fault";

void machine_halt(Hardware *machine, const Error *reason)
{
    if (machine->fault.kind != ERROR_NONE)
        return;
    error_record(&machine->fault, ERROR_FAILED, "stopped: %s", reason->message);
    for (int device = 0; device < machine->rig->wiring.device_count; device++) {
        link_stop(&machine->devices[device].link, clock_now_ns(machine->clock));
        machine->devices[device].must_show = true;
    }
}

static Error said_of(const Hardware *machine, int device, const char *what)
{
    const RigDevice *named = &machine->rig->wiring.devices[device];
    Error reason;
    error_record(&reason, ERROR_FAILED, "%s%s: %s", named->is_gpio ? "" : "board ", named->name,
                 what);
    return reason;
}

void machine_halt_for(Hardware *machine, int device, const char *what)
{
    const Error reason = said_of(machine, device, what);
    machine_halt(machine, &reason);
}

static void lose_positions(Hardware *machine, int device, const char *what)
{
    if (machine->positions_lost.kind == ERROR_NONE)
        machine->positions_lost = said_of(machine, device, what);
}

static int joint_on(const Hardware *machine, int device, int channel)
{
    EACH_JOINT (joint, &machine->rig->kinematics)
        if (machine->rig->wiring.motors[joint].device == device &&
            machine->rig->wiring.motors[joint].channel == channel)
            return joint;
    return 0;
}

// A board's state keeps only its first reason to stop, and an idle board has none. The inputs also
// show an emergency stop that came after another stop, or before the first motion.
static void check_inputs(Hardware *machine, int device)
{
    const BoardConfig *config = &machine->devices[device].setup.config;
    const PinSet seen = machine->devices[device].link.inputs_seen;
    // The emergency stop cuts the steppers' power. It leaves the servos powered.
    if (seen & config->stop && rig_has_steppers(machine->rig))
        lose_positions(machine, device, EMERGENCY_STOP);
    if (seen & config->fault)
        lose_positions(machine, device, DRIVER_FAULT);
}

static void check_state(Hardware *machine, int device)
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
    const BoardStatus *status = &machine->devices[device].link.status;
    if (status->state == BOARD_READY)
        return;
    const int state = status->state <= BOARD_BAD_REQUEST ? status->state : BOARD_BAD_REQUEST;
    Error what;
    error_record(&what, ERROR_FAILED, "%s", states[state].what);
    if (state == BOARD_MISSED_HOME)
        error_record(&what, ERROR_FAILED, "%s %s",
                     joint_name(joint_on(machine, device, status->culprit)).text,
                     states[state].what);
    if (states[state].loses_positions)
        lose_positions(machine, device, what.message);
    if (state == BOARD_EMERGENCY_STOP && rig_has_steppers(machine->rig))
        lose_positions(machine, device, what.message);
    machine_halt_for(machine, device, what.message);
}

static void check_device(Hardware *machine, int device)
{
    Link *link = &machine->devices[device].link;
    if (!link_service(link, clock_now_ns(machine->clock))) {
        Error what;
        error_record(&what, ERROR_FAILED, "lost: %s", link->lost.message);
        lose_positions(machine, device, what.message);
        machine_halt_for(machine, device, what.message);
        return;
    }
    check_inputs(machine, device);
    if (machine->placed)
        check_state(machine, device);
}

void machine_check_devices(Hardware *machine)
{
    for (int device = 0; device < machine->rig->wiring.device_count; device++)
        check_device(machine, device);
    if (machine->placed && machine->positions_lost.kind != ERROR_NONE)
        machine_halt(machine, &machine->positions_lost);
}

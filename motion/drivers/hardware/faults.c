// Watches the devices for faults, and decides whether the motors' positions survive them.
#include "motion/drivers/hardware/faults.h"

#include <stdlib.h>

static const char EMERGENCY_STOP[] = EMERGENCY_STOP_IS_OPEN;
static const int64_t STOP_GAP_NS = STOP_GAP_MS * NS_PER_MS;

// Returns the first time from `time_ns` on that is not close to the start of a segment, or
// `time_ns` itself if there is none soon.
static int64_t between_starts_ns(const Hardware *hardware, int64_t time_ns)
{
    for (int64_t tried_ns = time_ns; tried_ns < time_ns + STOP_RELAY_MS * NS_PER_MS;) {
        const int64_t before_ns = tried_ns;
        EACH_QUEUED (queued, hardware)
            EACH_SEGMENT (segment, &queued->batch)
                if (queued->running && llabs(segment->start_ns - tried_ns) < STOP_GAP_NS)
                    tried_ns = segment->start_ns + STOP_GAP_NS;
        if (tried_ns == before_ns)
            return tried_ns;
    }
    return time_ns;
}

// Several devices stay on the checked path only if they brake from one instant, which the stop must
// have time to reach them by. It comes before any batch that only some of them may have.
static int64_t braking_start_ns(const Hardware *hardware)
{
    const int64_t now_ns = clock_now_ns(hardware->clock);
    if (hardware->has_one_mover)
        return now_ns;
    int64_t start_ns = between_starts_ns(hardware, now_ns + STOP_RELAY_MS * NS_PER_MS);
    EACH_DEVICE (device, hardware) {
        const QueuedBatch *queued = hardware_unacknowledged(hardware, device);
        if (queued && batch_start_ns(&queued->batch) - STOP_GAP_NS < start_ns)
            start_ns = batch_start_ns(&queued->batch) - STOP_GAP_NS;
    }
    return start_ns > now_ns ? start_ns : now_ns;
}

static void stop_devices(Hardware *hardware, StopKind kind, int64_t at_ns)
{
    EACH_DEVICE (device, hardware)
        hardware->devices[device]->stop(hardware->devices[device], kind, at_ns);
    EACH_DEVICE (device, hardware)
        hardware->devices[device]->service(hardware->devices[device],
                                           clock_now_ns(hardware->clock));
}

static void record_stop(Hardware *hardware, const Error *reason)
{
    if (!hardware_is_halted(hardware))
        error_record(&hardware->fault, ERROR_FAILED, "stopped: %s", reason->message);
}

void faults_halt(Hardware *hardware, const Error *reason)
{
    if (hardware_is_halted(hardware))
        return;
    record_stop(hardware, reason);
    stop_devices(hardware, STOP_BRAKE, braking_start_ns(hardware));
}

static Error device_error(const Hardware *hardware, int device, const char *what)
{
    const RigDevice *named = &hardware->rig->wiring.devices[device];
    Error reason;
    error_record(&reason, ERROR_FAILED, "%s%s: %s",
                 named->kind->has_port && !named->kind->takes_moves ? "board " : "", named->name,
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

static void check_positions(Hardware *hardware, int device)
{
    const DeviceStatus *status = &hardware->devices[device]->status;
    // The emergency stop cuts the steppers' power. It leaves the servos powered.
    if (status->has_seen_emergency_stop && rig_has_steppers(hardware->rig))
        lose_positions(hardware, device, EMERGENCY_STOP);
    if (status->positions_lost.kind != ERROR_NONE)
        lose_positions(hardware, device, status->positions_lost.message);
}

// Passes an emergency stop on to the devices that are not wired to it, even while they brake.
static void check_emergency_stop(Hardware *hardware, int device)
{
    if (!hardware->devices[device]->status.emergency_stop_is_open)
        return;
    if (!hardware->are_positions_set)
        return;
    if (hardware->is_stopped_at_once)
        return;
    const Error reason = device_error(hardware, device, EMERGENCY_STOP);
    record_stop(hardware, &reason);
    hardware->is_stopped_at_once = true;
    stop_devices(hardware, STOP_AT_ONCE, clock_now_ns(hardware->clock));
}

// Halts every device if this one is lost, or has stopped by itself.
static void check_fault(Hardware *hardware, int device)
{
    const DeviceStatus *status = &hardware->devices[device]->status;
    if (status->fault.kind == ERROR_NONE)
        return;
    if (status->is_lost || hardware->are_positions_set)
        faults_halt_for(hardware, device, status->fault.message);
}

void faults_check_devices(Hardware *hardware)
{
    EACH_DEVICE (device, hardware) {
        hardware->devices[device]->service(hardware->devices[device],
                                           clock_now_ns(hardware->clock));
        check_positions(hardware, device);
        check_emergency_stop(hardware, device);
        check_fault(hardware, device);
    }
    if (!hardware->are_positions_set)
        return;
    if (hardware->positions_lost.kind != ERROR_NONE)
        faults_halt(hardware, &hardware->positions_lost);
}

bool faults_check_inputs(const Hardware *hardware, Error *error)
{
    EACH_DEVICE (device, hardware) {
        const DeviceStatus *status = &hardware->devices[device]->status;
        const char *name = hardware->rig->wiring.devices[device].name;
        if (status->emergency_stop_is_open)
            return FAIL(error, ERROR_FAILED, "%s: %s", name, EMERGENCY_STOP);
        if (status->driver_has_fault)
            return FAIL(error, ERROR_FAILED, "%s: a fault input is active", name) ||
                   FAIL_ADVISING(
                       error, "check the driver's power and heat, and the ! before its fault_pin");
    }
    return true;
}

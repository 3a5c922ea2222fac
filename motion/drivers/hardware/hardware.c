// The functions of the hardware's Driver, and the thread that services its devices. hardware.h
// describes how a stop reaches the motors.
#include "motion/drivers/hardware/hardware.h"

#include "common/base/cancel.h"
#include "common/base/maths/ramp.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "common/rig/devices/shared_servo.h"
#include "motion/drivers/hardware/dispatch.h"
#include "motion/drivers/hardware/faults.h"
#include "motion/drivers/hardware/grips.h"
#include "motion/interlock/interlock.h"

#include <string.h>

enum { LINK_PRIORITY = 40, ALIVE_MS = 1000 };
// Opening waits until the devices would stay in step for a motion of this length.
enum { IN_STEP_MS = 1000 };

// Ends a locked call. Fails, with the reason, if the hardware is halted.
static bool unlock_with_fault(Hardware *hardware, Error *error)
{
    const bool ok = !hardware_is_halted(hardware);
    if (!ok)
        *error = hardware->fault;
    pthread_mutex_unlock(&hardware->lock);
    return ok;
}

// Returns why the batch must not be queued, or NULL if it may.
static const char *refusal_of(const Hardware *hardware, const Batch *batch)
{
    static const char NO_ROOM[] = "internal fault: the driver has no room for a motion";
    const int32_t *from = hardware->queued_steps;
    if (!hardware->are_positions_set)
        return "the robot must be homed before it moves";
    if (hardware->queue_length == DRIVER_QUEUE)
        return NO_ROOM;
    if (batch->count < 1)
        return NO_ROOM;
    if (!interlock_allow_shared_servo(&hardware->rig->wiring, from, batch, &(Error){0}))
        return "a motion would send the servo of the cover and the flipper two ways";
    EACH_SEGMENT (segment, batch) {
        const RigMotor *motor = &hardware->rig->wiring.motors[segment->joint];
        if (motor->device == NO_DEVICE)
            return NO_ROOM;
        const double seconds = ramp_least_seconds(abs(segment->target_steps - from[segment->joint]),
                                                  motor->speed, motor->acceleration);
        if ((double)(segment->duration_ns + 1000) < seconds * NS_PER_SECOND)
            return "a motion is faster than its motor's speed and acceleration allow";
    }
    if (grips_cannot_be_confirmed(hardware, batch))
        return "a motion would let go of the cube before another device has confirmed its grip";
    return NULL;
}

static bool submit(Driver *driver, const Batch *batch, Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    if (hardware_is_halted(hardware))
        return unlock_with_fault(hardware, error);
    const char *refusal = refusal_of(hardware, batch);
    if (refusal) {
        error_record(error, ERROR_FAILED, "%s", refusal);
        faults_halt(hardware, error);
        return unlock_with_fault(hardware, error);
    }
    if (!hardware->queue_length)
        hardware->delay_ns = hardware->late_ns = 0;
    QueuedBatch *queued = &hardware->queue[hardware->queue_length++];
    *queued = (QueuedBatch){.batch = *batch, .number = hardware->submitted++};
    EACH_SEGMENT (segment, batch) {
        queued->devices |= 1U << hardware_device_of(hardware, segment->joint);
        hardware->queued_steps[segment->joint] = segment->target_steps;
    }
    dispatch_service(hardware);
    return unlock_with_fault(hardware, error);
}

static bool has_settled(const Hardware *hardware, const QueuedBatch *queued)
{
    if (!queued->has_ended)
        return false;
    return clock_now_ns(hardware->clock) >= queued->report.end_ns + queued->batch.settle_ns;
}

// Returns whether the oldest batch is a command that a sketch has answered. A later stop must not
// keep that out of the log, which is all that says how far the sketch got.
static bool is_answered(const Hardware *hardware)
{
    if (!hardware->queue_length)
        return false;
    return hardware->queue[0].has_ended && hardware->queue[0].batch.segments[0].command;
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    const QueuedBatch *queued = hardware->queue;
    pthread_mutex_lock(&hardware->lock);
    if (hardware->queue_length == 0)
        faults_halt(hardware,
                    &(Error){.kind = ERROR_FAILED, .message = "there is no motion to wait for"});
    while (!hardware_is_halted(hardware) && !has_settled(hardware, queued))
        dispatch_idle(hardware);
    if (hardware_is_halted(hardware) && !is_answered(hardware))
        return unlock_with_fault(hardware, error);
    *report = queued->report;
    memmove(hardware->queue, queued + 1, (size_t)--hardware->queue_length * sizeof *queued);
    pthread_mutex_unlock(&hardware->lock);
    return true;
}

// The first step of every stop that the program asks for. Callers that wait give up the lock every
// millisecond (see dispatch_idle), so a stop never waits for a motion.
static void stop(Driver *driver, const char *reason)
{
    Hardware *hardware = (Hardware *)driver;
    Error why;
    error_record(&why, ERROR_FAILED, "%s", reason);
    pthread_mutex_lock(&hardware->lock);
    faults_halt(hardware, &why);
    pthread_mutex_unlock(&hardware->lock);
}

static bool is_moving(const Hardware *hardware)
{
    if (hardware_is_halted(hardware))
        return false;
    if (!hardware->queue_length)
        return false;
    return !hardware->queue[hardware->queue_length - 1].has_ended;
}

static bool is_a_device_busy(const Hardware *hardware)
{
    EACH_DEVICE (device, hardware)
        if (hardware->devices[device]->status.is_busy)
            return true;
    return false;
}

// Waits until the motors are at rest, after any braking, and every device that can still be reached
// has taken what it was sent.
static void wait_for_rest(Hardware *hardware)
{
    dispatch_service(hardware);
    while (is_moving(hardware) || is_a_device_busy(hardware))
        dispatch_idle(hardware);
}

static void clear_stop(Driver *driver)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    wait_for_rest(hardware);
    hardware->are_positions_set = false;
    hardware->is_stopped_at_once = false;
    hardware->fault = (Error){0};
    hardware->queue_length = 0;
    memset(hardware->grips, 0, sizeof hardware->grips);
    pthread_mutex_unlock(&hardware->lock);
}

// Returns whether the joint shares its servo with another that is out, and so decides its pulse.
static bool leaves_servo_to_partner(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                    int joint)
{
    const int partner = shared_servo_partner(wiring, joint);
    if (partner == NO_JOINT)
        return false;
    return steps[partner] != wiring->motors[partner].depth[0];
}

// Setting positions moves the servos, so whatever forbids motion on any device forbids it on all.
static bool may_set_positions(const Hardware *hardware, const int32_t steps[JOINT_COUNT],
                              Error *error)
{
    if (hardware->positions_lost.kind != ERROR_NONE) {
        *error = hardware->positions_lost;
        return false;
    }
    if (!faults_check_inputs(hardware, error))
        return false;
    int leaving = 0;
    EACH_JOINT (joint, &hardware->rig->kinematics)
        leaving += leaves_servo_to_partner(&hardware->rig->wiring, steps, joint);
    if (leaving > 1)
        return FAIL(error, ERROR_FAILED, "the cover and the flipper cannot both be out") ||
               FAIL_SUGGESTING(error, "take the cube out", "home --empty");
    return true;
}

static void send_positions(Hardware *hardware, int device, const int32_t steps[JOINT_COUNT])
{
    unsigned joints = 0;
    EACH_JOINT (joint, &hardware->rig->kinematics) {
        if (hardware_device_of(hardware, joint) != device)
            continue;
        if (!leaves_servo_to_partner(&hardware->rig->wiring, steps, joint))
            joints |= 1U << joint;
    }
    // Only the first call after opening or clear_stop may take the device out of a stop.
    hardware->devices[device]->set_positions(hardware->devices[device], joints, steps,
                                             !hardware->are_positions_set);
}

static bool set_positions(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
    Error refusal;
    if (!may_set_positions(hardware, steps, &refusal))
        faults_halt(hardware, &refusal);
    if (hardware_is_halted(hardware))
        return unlock_with_fault(hardware, error);
    EACH_JOINT (joint, &hardware->rig->kinematics)
        hardware->steps[joint] = hardware->sent_steps[joint] = hardware->queued_steps[joint] =
            steps[joint];
    EACH_DEVICE (device, hardware)
        send_positions(hardware, device, steps);
    wait_for_rest(hardware);
    const bool is_first = !hardware->are_positions_set;
    hardware->are_positions_set = true;
    dispatch_service(hardware);
    if (is_first)
        hardware->has_positions = !hardware_is_halted(hardware);
    return unlock_with_fault(hardware, error);
}

static bool get_positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    wait_for_rest(hardware);
    memset(steps, 0, JOINT_COUNT * sizeof *steps);
    EACH_JOINT (joint, &hardware->rig->kinematics)
        steps[joint] = hardware->devices[hardware_device_of(hardware, joint)]->status.steps[joint];
    const bool trusted = hardware->has_positions && hardware->positions_lost.kind == ERROR_NONE;
    pthread_mutex_unlock(&hardware->lock);
    return trusted;
}

static bool pause_for(Driver *driver, int ms, Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    const int64_t until_ns = clock_now_ns(hardware->clock) + ms * NS_PER_MS;
    while (!hardware_is_halted(hardware) && clock_now_ns(hardware->clock) < until_ns)
        dispatch_idle(hardware);
    return unlock_with_fault(hardware, error);
}

static Button start_button(Driver *driver)
{
    Hardware *hardware = (Hardware *)driver;
    bool has_button = false;
    bool is_pressed = false;
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
    EACH_DEVICE (device, hardware) {
        has_button |= hardware->rig->wiring.devices[device].pins[PIN_START].line != 0;
        is_pressed |= hardware->devices[device]->status.start_is_pressed;
    }
    pthread_mutex_unlock(&hardware->lock);
    if (!has_button)
        return BUTTON_ABSENT;
    return is_pressed ? BUTTON_DOWN : BUTTON_UP;
}

static void set_signals(Driver *driver, unsigned signals)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    hardware->signals = signals;
    EACH_DEVICE (device, hardware)
        hardware->devices[device]->set_signals(hardware->devices[device], signals);
    dispatch_service(hardware);
    pthread_mutex_unlock(&hardware->lock);
}

static bool is_alive(Driver *driver)
{
    Hardware *hardware = (Hardware *)driver;
    const int64_t idle_ns = clock_real_ns() - atomic_load(&hardware->heartbeat_ns);
    if (hardware->has_thread && idle_ns >= ALIVE_MS * NS_PER_MS)
        return false;
    EACH_DEVICE (index, hardware) {
        Device *device = hardware->devices[index];
        if (!device->is_alive)
            continue;
        if (!device->is_alive(device))
            return false;
    }
    return true;
}

bool hardware_check_inputs(Hardware *hardware, Error *error)
{
    pthread_mutex_lock(&hardware->lock);
    const bool ok = faults_check_inputs(hardware, error);
    pthread_mutex_unlock(&hardware->lock);
    return ok;
}

bool hardware_read_inputs(Hardware *hardware, DeviceInputs inputs[DEVICES_MAX], Error *error)
{
    bool ok = true;
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
    EACH_DEVICE (device, hardware) {
        const DeviceStatus *status = &hardware->devices[device]->status;
        inputs[device] = (DeviceInputs){.emergency_stop_is_open = status->emergency_stop_is_open,
                                        .driver_has_fault = status->driver_has_fault,
                                        .start_is_pressed = status->start_is_pressed,
                                        .active_homes = status->active_homes,
                                        .start_level = status->start_level};
        memcpy(inputs[device].home_levels, status->home_levels, sizeof status->home_levels);
        if (status->is_lost)
            ok = FAIL(error, ERROR_FAILED, "%s: %s", hardware->rig->wiring.devices[device].name,
                      status->fault.message);
    }
    pthread_mutex_unlock(&hardware->lock);
    return ok;
}

bool hardware_check_positions(Hardware *hardware, Error *error)
{
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
    const bool ok = hardware->positions_lost.kind == ERROR_NONE;
    if (!ok)
        *error = hardware->positions_lost;
    pthread_mutex_unlock(&hardware->lock);
    return ok;
}

// The hardware's thread. It keeps the links going while no caller waits, since a board that hears
// nothing stops itself.
static void *service_links(void *context)
{
    Hardware *hardware = context;
    pthread_setname_np(pthread_self(), "motion");
    workers_make_realtime(LINK_PRIORITY);
    pthread_mutex_lock(&hardware->lock);
    while (!atomic_load(&hardware->closing)) {
        dispatch_idle(hardware);
        atomic_store(&hardware->heartbeat_ns, clock_real_ns());
    }
    pthread_mutex_unlock(&hardware->lock);
    return NULL;
}

// With priority inheritance, whoever holds the lock runs at the priority of the real-time thread
// that waits for it.
static void init_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t inheriting;
    pthread_mutexattr_init(&inheriting);
    pthread_mutexattr_setprotocol(&inheriting, PTHREAD_PRIO_INHERIT);
    if (pthread_mutex_init(lock, &inheriting) != 0)
        pthread_mutex_init(lock, NULL);
    pthread_mutexattr_destroy(&inheriting);
}

// Returns whether every device is connected, and, with `in_step`, whether those with motors are
// also in step.
static bool are_devices_ready(const Hardware *hardware, bool in_step)
{
    const int64_t until_ns = clock_now_ns(hardware->clock) + IN_STEP_MS * NS_PER_MS;
    EACH_DEVICE (device, hardware)
        if (!hardware->devices[device]->status.is_connected)
            return false;
    EACH_JOINT (joint, &hardware->rig->kinematics)
        if (in_step &&
            !dispatch_is_in_step(hardware, hardware_device_of(hardware, joint), until_ns))
            return false;
    return true;
}

// A clock that is still not known well enough at the end delays only the motions that need it.
static bool wait_for_devices(Hardware *hardware, Error *error)
{
    const int64_t deadline_ns = clock_now_ns(hardware->clock) + SYNC_WAIT_MS * NS_PER_MS;
    while (!are_devices_ready(hardware, !hardware->has_one_mover)) {
        if (!cancel_check(error))
            return false;
        if (clock_now_ns(hardware->clock) > deadline_ns)
            break;
        dispatch_idle(hardware);
        if (hardware_is_halted(hardware)) {
            *error = hardware->fault;
            return false;
        }
    }
    EACH_DEVICE (device, hardware)
        if (!hardware->devices[device]->status.is_connected)
            return FAIL(error, ERROR_FAILED, "%s did not take its pins",
                        hardware->rig->wiring.devices[device].name);
    return true;
}

static bool has_one_mover(const Hardware *hardware)
{
    unsigned movers = 0;
    EACH_JOINT (joint, &hardware->rig->kinematics)
        movers |= 1U << hardware_device_of(hardware, joint);
    return __builtin_popcount(movers) <= 1;
}

static bool start(Hardware *hardware, Error *error)
{
    hardware->has_one_mover = has_one_mover(hardware);
    pthread_mutex_lock(&hardware->lock);
    const bool is_connected = wait_for_devices(hardware, error);
    pthread_mutex_unlock(&hardware->lock);
    if (!is_connected)
        return false;
    if (hardware->clock->is_virtual) // its time passes only while a caller waits
        return true;
    atomic_store(&hardware->heartbeat_ns, clock_real_ns());
    if (pthread_create(&hardware->thread, NULL, service_links, hardware) != 0)
        return FAIL(error, ERROR_FAILED, "cannot start the motor driver's thread");
    hardware->has_thread = true;
    return true;
}

static void free_devices(Device *const devices[DEVICES_MAX])
{
    for (int i = 0; i < DEVICES_MAX; i++)
        if (devices[i])
            devices[i]->free(devices[i]);
}

Hardware *hardware_open_on_devices(const Rig *rig, Clock *clock, const atomic_int *signal,
                                   Device *const devices[DEVICES_MAX], Error *error)
{
    Hardware *hardware = memory_new(1, sizeof *hardware, error);
    if (!hardware) {
        free_devices(devices);
        return NULL;
    }
    for (int i = 0; i < DEVICES_MAX; i++)
        hardware->devices[i] = devices[i];
    hardware->driver = (Driver){.submit = submit,
                                .wait = wait,
                                .stop = stop,
                                .clear_stop = clear_stop,
                                .set_positions = set_positions,
                                .get_positions = get_positions,
                                .pause = pause_for,
                                .start_button = start_button,
                                .set_signals = set_signals,
                                .is_alive = is_alive,
                                .clock = clock};
    hardware->rig = rig;
    hardware->clock = clock;
    hardware->signal = signal;
    init_lock(&hardware->lock);
    if (start(hardware, error))
        return hardware;
    hardware_free(hardware);
    return NULL;
}

void hardware_free(Hardware *hardware)
{
    if (!hardware)
        return;
    atomic_store(&hardware->closing, true);
    if (hardware->has_thread)
        pthread_join(hardware->thread, NULL);
    EACH_DEVICE (device, hardware)
        if (hardware->devices[device]->note_closing)
            hardware->devices[device]->note_closing(hardware->devices[device]);
    if (hardware->are_positions_set || hardware->signals) {
        stop(&hardware->driver, "the program is ending");
        set_signals(&hardware->driver, 0);
        get_positions(&hardware->driver, (int32_t[JOINT_COUNT]){0}); // waits for the braking
    }
    free_devices(hardware->devices);
    pthread_mutex_destroy(&hardware->lock);
    free(hardware);
}

void hardware_await_light(Hardware *hardware)
{
    enum { WARM_UP_MS = 100 }; // a relay, or the power supply of an LED ring
    get_positions(&hardware->driver, (int32_t[JOINT_COUNT]){0}); // waits until no device is busy
    const int64_t bright_ns = clock_now_ns(hardware->clock) + WARM_UP_MS * NS_PER_MS;
    pause_for(&hardware->driver, WARM_UP_MS, &(Error){0}); // which ends early after a stop
    clock_wait_until(hardware->clock, bright_ns);
}

Driver *hardware_driver(Hardware *hardware)
{
    return &hardware->driver;
}

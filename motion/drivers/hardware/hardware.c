// The functions of the hardware's Driver, and the thread that services its links. hardware.h
// describes how a stop reaches the motors.
#include "motion/drivers/hardware/hardware.h"

#include "common/base/maths/ramp.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "common/rig/shared_servo.h"
#include "motion/drivers/hardware/connect.h"
#include "motion/drivers/hardware/dispatch.h"
#include "motion/drivers/hardware/faults.h"
#include "motion/interlock.h"

#include <string.h>

enum { LINK_PRIORITY = 40, ALIVE_MS = 1000 };

// Ends a locked call. Fails, with the reason, if the hardware is halted.
static bool unlock_with_fault(Hardware *hardware, Error *error)
{
    const bool ok = !hardware_is_halted(hardware);
    if (!ok)
        *error = hardware->fault;
    pthread_mutex_unlock(&hardware->lock);
    return ok;
}

// Gives where the joints will be after every group in the queue.
static void steps_after_queue(const Hardware *hardware, int32_t steps[JOINT_COUNT])
{
    memcpy(steps, hardware->sent_steps, sizeof hardware->sent_steps);
    for (int i = 0; i < hardware->queue_length; i++) {
        const Batch *group = &hardware->queue[i].group;
        if (hardware->queue[i].state != GROUP_WAITING)
            continue;
        for (const Segment *move = group->segments; move < group->segments + group->count; move++)
            steps[move->joint] = move->target_steps;
    }
}

// Returns why the group must not be queued, or NULL if it may.
static const char *refusal_of(const Hardware *hardware, const Batch *group)
{
    static const char NO_ROOM[] = "internal fault: the driver has no room for a motion";
    if (!hardware->are_positions_set)
        return "the robot must be homed before it moves";
    if (hardware->queue_length == DRIVER_QUEUE)
        return NO_ROOM;
    if (group->count < 1)
        return NO_ROOM;
    int32_t from[JOINT_COUNT];
    steps_after_queue(hardware, from);
    if (!interlock_allow_shared_servo(&hardware->rig->wiring, from, group, &(Error){0}))
        return "a motion would send the servo of the cover and the flipper two ways";
    int moves[DEVICES_MAX] = {0};
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        const RigMotor *motor = &hardware->rig->wiring.motors[move->joint];
        if (motor->device == NO_DEVICE)
            return NO_ROOM;
        if (++moves[motor->device] > GROUP_MOVES)
            return NO_ROOM;
        const double seconds = ramp_least_seconds(abs(move->target_steps - from[move->joint]),
                                                  motor->speed, motor->acceleration);
        if ((double)(move->duration_ns + 1000) < seconds * NS_PER_SECOND)
            return "a motion is faster than its motor's speed and acceleration allow";
    }
    return NULL;
}

static bool submit(Driver *driver, const Batch *group, Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    if (hardware_is_halted(hardware))
        return unlock_with_fault(hardware, error);
    const char *refusal = refusal_of(hardware, group);
    if (refusal) {
        error_record(error, ERROR_FAILED, "%s", refusal);
        faults_halt(hardware, error);
        return unlock_with_fault(hardware, error);
    }
    SubmittedGroup *queued = &hardware->queue[hardware->queue_length++];
    *queued = (SubmittedGroup){.group = *group};
    for (int i = 0; i < group->count; i++)
        queued->devices |= 1U << hardware->rig->wiring.motors[group->segments[i].joint].device;
    dispatch_service(hardware);
    return unlock_with_fault(hardware, error);
}

static bool has_settled(const Hardware *hardware, const SubmittedGroup *queued)
{
    if (queued->state != GROUP_ENDED)
        return false;
    return clock_now_ns(hardware->clock) >= queued->report.end_ns + queued->group.settle_ns;
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    const SubmittedGroup *queued = hardware->queue;
    pthread_mutex_lock(&hardware->lock);
    if (hardware->queue_length == 0)
        faults_halt(hardware, &(Error){ERROR_FAILED, "there is no motion to wait for"});
    while (!hardware_is_halted(hardware) && !has_settled(hardware, queued))
        dispatch_idle(hardware);
    if (!hardware_is_halted(hardware)) {
        *report = queued->report;
        memmove(hardware->queue, queued + 1, (size_t)--hardware->queue_length * sizeof *queued);
    }
    return unlock_with_fault(hardware, error);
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

static bool is_awaiting_answer(const BoardLink *link)
{
    if (link->lost.kind != ERROR_NONE)
        return false;
    return link->stopping || !link_is_delivered(link);
}

// Waits until every device that can still be reached has taken what was sent, stops included.
static void wait_for_delivery(Hardware *hardware)
{
    for (int i = 0; i < hardware->rig->wiring.device_count; i++)
        while (is_awaiting_answer(&hardware->devices[i].link))
            dispatch_idle(hardware);
}

static void clear_stop(Driver *driver)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    wait_for_delivery(hardware);
    hardware->are_positions_set = false;
    hardware->fault = (Error){0};
    hardware->queue_length = 0;
    for (DeviceState *device = hardware->devices; device < hardware->devices + DEVICES_MAX;
         device++)
        device->is_grip_unconfirmed = false;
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

static bool check_inputs(const Hardware *hardware, Error *error)
{
    for (int i = 0; i < hardware->rig->wiring.device_count; i++) {
        const BoardConfig *config = &hardware->devices[i].setup.config;
        const PinSet active = hardware->devices[i].link.status.active;
        const char *name = hardware->rig->wiring.devices[i].name;
        if (active & config->emergency_stop)
            return FAIL(error, ERROR_FAILED, "%s: the stop input is open", name);
        if (active & config->fault)
            return FAIL(error, ERROR_FAILED, "%s: a fault input is active", name);
    }
    return true;
}

// Setting positions moves the servos, so whatever forbids motion on any device forbids it on all.
static bool may_set_positions(const Hardware *hardware, const int32_t steps[JOINT_COUNT],
                              Error *error)
{
    if (hardware->positions_lost.kind != ERROR_NONE) {
        *error = hardware->positions_lost;
        return false;
    }
    if (!check_inputs(hardware, error))
        return false;
    int leaving = 0;
    EACH_JOINT (joint, &hardware->rig->kinematics)
        leaving += leaves_servo_to_partner(&hardware->rig->wiring, steps, joint);
    if (leaving > 1)
        return FAIL(error, ERROR_FAILED,
                    "the cover and the flipper cannot both be out; home with --empty");
    return true;
}

static void send_positions(Hardware *hardware, int device, const int32_t steps[JOINT_COUNT])
{
    const Wiring *wiring = &hardware->rig->wiring;
    BoardLink *link = &hardware->devices[device].link;
    Message message = {.type = MESSAGE_SET_POSITIONS};
    // Only the first call after opening or clear_stop may take the device out of a stop.
    message.positions.clears = hardware->are_positions_set ? BOARD_READY : link->status.state;
    EACH_JOINT (joint, &hardware->rig->kinematics) {
        const RigMotor *motor = &wiring->motors[joint];
        if (motor->device != device)
            continue;
        if (leaves_servo_to_partner(wiring, steps, joint))
            continue;
        message.positions.channels |= (uint8_t)(1U << motor->channel);
        message.positions.position[motor->channel] = wiring_to_device(motor, steps[joint]);
    }
    link_send(link, &message);
}

static bool set_positions(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Hardware *hardware = (Hardware *)driver;
    const int device_count = hardware->rig->wiring.device_count;
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
    Error refusal;
    if (!may_set_positions(hardware, steps, &refusal))
        faults_halt(hardware, &refusal);
    if (hardware_is_halted(hardware))
        return unlock_with_fault(hardware, error);
    EACH_JOINT (joint, &hardware->rig->kinematics)
        hardware->steps[joint] = hardware->sent_steps[joint] = steps[joint];
    for (int i = 0; i < device_count; i++)
        send_positions(hardware, i, steps);
    wait_for_delivery(hardware);
    for (int i = 0; i < device_count; i++)
        hardware->devices[i].sent = hardware->devices[i].link.status.done;
    const bool is_first = !hardware->are_positions_set;
    hardware->are_positions_set = true;
    dispatch_service(hardware);
    if (is_first)
        hardware->has_positions = !hardware_is_halted(hardware);
    return unlock_with_fault(hardware, error);
}

static bool is_moving(const Hardware *hardware)
{
    if (hardware_is_halted(hardware))
        return false;
    if (!hardware->queue_length)
        return false;
    return hardware->queue[hardware->queue_length - 1].state != GROUP_ENDED;
}

static bool get_positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    while (is_moving(hardware))
        dispatch_idle(hardware);
    wait_for_delivery(hardware);
    memset(steps, 0, JOINT_COUNT * sizeof *steps);
    EACH_JOINT (joint, &hardware->rig->kinematics)
        steps[joint] = dispatch_reported_steps(hardware, joint);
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
    PinSet pins = 0;
    PinSet active = 0;
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
    for (const DeviceState *device = hardware->devices; device < hardware->devices + DEVICES_MAX;
         device++) {
        pins |= device->setup.start;
        active |= device->setup.start & device->link.status.active;
    }
    pthread_mutex_unlock(&hardware->lock);
    if (!pins)
        return BUTTON_ABSENT;
    return active ? BUTTON_DOWN : BUTTON_UP;
}

static void set_signals(Driver *driver, unsigned signals)
{
    Hardware *hardware = (Hardware *)driver;
    pthread_mutex_lock(&hardware->lock);
    hardware->signals = signals;
    dispatch_service(hardware);
    pthread_mutex_unlock(&hardware->lock);
}

static bool is_alive(Driver *driver)
{
    Hardware *hardware = (Hardware *)driver;
    const int64_t idle_ns = clock_real_ns() - atomic_load(&hardware->heartbeat_ns);
    if (hardware->has_thread && idle_ns >= ALIVE_MS * NS_PER_MS)
        return false;
    for (int i = 0; i < hardware->rig->wiring.device_count; i++) {
        Port *port = hardware->devices[i].link.port;
        if (!port->is_alive)
            continue;
        if (!port->is_alive(port))
            return false;
    }
    return true;
}

bool hardware_check_inputs(Hardware *hardware, Error *error)
{
    pthread_mutex_lock(&hardware->lock);
    const bool ok = check_inputs(hardware, error);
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

static bool start(Hardware *hardware, Port **ports, int count, Error *error)
{
    pthread_mutex_lock(&hardware->lock);
    const bool is_connected = connect_devices(hardware, ports, count, error);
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

Hardware *hardware_open_on_ports(const Rig *rig, Clock *clock, const atomic_int *signal,
                                 Port **ports, int count, Error *error)
{
    Hardware *hardware = memory_new(1, sizeof *hardware, error);
    if (!hardware) {
        while (count-- > 0)
            ports[count]->free(ports[count]);
        return NULL;
    }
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
    if (start(hardware, ports, count, error))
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
    if (hardware->are_positions_set || hardware->signals) {
        set_signals(&hardware->driver, 0);
        stop(&hardware->driver, "the program is ending");
        get_positions(&hardware->driver, (int32_t[JOINT_COUNT]){0}); // waits for that stop
    }
    for (DeviceState *device = hardware->devices; device < hardware->devices + DEVICES_MAX;
         device++)
        if (device->link.port)
            device->link.port->free(device->link.port);
    pthread_mutex_destroy(&hardware->lock);
    free(hardware);
}

Driver *hardware_driver(Hardware *hardware)
{
    return &hardware->driver;
}

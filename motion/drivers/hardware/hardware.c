// The machine as a driver, and the thread that keeps its boards from falling silent.
#include "common/base/maths/ramp.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "common/rig/shared_servo.h"
#include "motion/drivers/hardware/state.h"
#include "motion/interlock.h"

#include <string.h>

enum { LINK_PRIORITY = 40, ALIVE_MS = 1000 };

// Ends a locked call.
static bool unlock_with_fault(Hardware *machine, Error *error)
{
    const bool ok = machine->fault.kind == ERROR_NONE;
    if (!ok)
        *error = machine->fault;
    pthread_mutex_unlock(&machine->lock);
    return ok;
}

static const char *why_not(const Hardware *machine, const DriverGroup *group)
{
    if (!machine->placed)
        return "the robot must be homed before it moves";
    if (machine->job_count == DRIVER_QUEUE || group->count < 1)
        return "internal fault: the driver has no room for a motion";
    int32_t from[JOINT_COUNT];
    memcpy(from, machine->sent_steps, sizeof from);
    for (const Job *job = machine->jobs; job < machine->jobs + machine->job_count; job++)
        for (int i = 0; i < job->group.count && job->state == JOB_WAITING; i++)
            from[job->group.moves[i].joint] = job->group.moves[i].target_steps;
    if (!interlock_allow_shared_servo(&machine->rig->wiring, from, group, &(Error){0}))
        return "a motion would send the servo of the cover and the flipper two ways";
    int moves[DEVICES_MAX] = {0};
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        const RigMotor *motor = &machine->rig->wiring.motors[move->joint];
        if (motor->device == NO_DEVICE || ++moves[motor->device] > GROUP_MOVES)
            return "internal fault: the driver has no room for a motion";
        const double seconds = ramp_least_seconds(abs(move->target_steps - from[move->joint]),
                                                  motor->speed, motor->acceleration);
        if ((double)(move->duration_ns + 1000) < seconds * NS_PER_SECOND)
            return "a motion is faster than its motor's speed and acceleration allow";
    }
    return NULL;
}

static bool submit(Driver *driver, const DriverGroup *group, Error *error)
{
    Hardware *machine = (Hardware *)driver;
    pthread_mutex_lock(&machine->lock);
    const char *refusal = machine->fault.kind == ERROR_NONE ? why_not(machine, group) : NULL;
    if (refusal) {
        error_record(error, ERROR_FAILED, "%s", refusal);
        machine_halt(machine, error);
    } else if (machine->fault.kind == ERROR_NONE) {
        Job *job = &machine->jobs[machine->job_count++];
        *job = (Job){.group = *group};
        for (int i = 0; i < group->count; i++)
            job->devices |= 1U << machine->rig->wiring.motors[group->moves[i].joint].device;
        machine_service(machine);
    }
    return unlock_with_fault(machine, error);
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    Hardware *machine = (Hardware *)driver;
    const Job *job = machine->jobs;
    pthread_mutex_lock(&machine->lock);
    if (machine->job_count == 0)
        machine_halt(machine, &(Error){ERROR_FAILED, "there is no motion to wait for"});
    while (machine->fault.kind == ERROR_NONE &&
           (job->state != JOB_ENDED ||
            clock_now_ns(machine->clock) < job->report.end_ns + job->group.settle_ns))
        machine_idle(machine);
    if (machine->fault.kind == ERROR_NONE) {
        *report = job->report;
        memmove(machine->jobs, job + 1, (size_t)--machine->job_count * sizeof *job);
    }
    return unlock_with_fault(machine, error);
}

static void stop(Driver *driver, const char *reason)
{
    Hardware *machine = (Hardware *)driver;
    Error why;
    error_record(&why, ERROR_FAILED, "%s", reason);
    pthread_mutex_lock(&machine->lock);
    machine_halt(machine, &why);
    pthread_mutex_unlock(&machine->lock);
}

// Until every device that can still be reached has taken what was sent, stops included.
static void drain(Hardware *machine)
{
    for (int i = 0; i < machine->rig->wiring.device_count; i++) {
        const Link *link = &machine->devices[i].link;
        while (link->lost.kind == ERROR_NONE && (link->stopping || !link_is_delivered(link)))
            machine_idle(machine);
    }
}

static void clear_stop(Driver *driver)
{
    Hardware *machine = (Hardware *)driver;
    pthread_mutex_lock(&machine->lock);
    drain(machine);
    machine->placed = false;
    machine->fault = (Error){0};
    machine->job_count = 0;
    for (Device *device = machine->devices; device < machine->devices + DEVICES_MAX; device++)
        device->is_grip_unconfirmed = false;
    pthread_mutex_unlock(&machine->lock);
}

static bool leaves_servo_to_partner(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                    int joint)
{
    const int partner = shared_servo_partner(wiring, joint);
    return partner != NO_JOINT && steps[partner] != wiring->motors[partner].depth[0];
}

static bool check_inputs(const Hardware *machine, Error *error)
{
    for (int i = 0; i < machine->rig->wiring.device_count; i++) {
        const BoardConfig *config = &machine->devices[i].setup.config;
        const PinSet active = machine->devices[i].link.status.active;
        const char *name = machine->rig->wiring.devices[i].name;
        if (active & config->stop)
            return FAIL(error, ERROR_FAILED, "%s: the stop input is open", name);
        if (active & config->fault)
            return FAIL(error, ERROR_FAILED, "%s: a fault input is active", name);
    }
    return true;
}

// Placing moves the servos, so whatever forbids motion on any device must forbid it on all.
static bool may_place(const Hardware *machine, const int32_t steps[JOINT_COUNT], Error *error)
{
    if (machine->positions_lost.kind != ERROR_NONE) {
        *error = machine->positions_lost;
        return false;
    }
    if (!check_inputs(machine, error))
        return false;
    int leaving = 0;
    EACH_JOINT (joint, &machine->rig->kinematics)
        leaving += leaves_servo_to_partner(&machine->rig->wiring, steps, joint);
    if (leaving > 1)
        return FAIL(error, ERROR_FAILED,
                    "the cover and the flipper cannot both be out; home with --empty");
    return true;
}

static bool place(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Hardware *machine = (Hardware *)driver;
    const Wiring *wiring = &machine->rig->wiring;
    pthread_mutex_lock(&machine->lock);
    machine_service(machine);
    Error refusal;
    if (!may_place(machine, steps, &refusal))
        machine_halt(machine, &refusal);
    if (machine->fault.kind != ERROR_NONE)
        return unlock_with_fault(machine, error);
    for (int i = 0; i < wiring->device_count; i++) {
        Message message = {.type = MESSAGE_SET_POSITIONS};
        message.place.clears =
            machine->placed ? BOARD_READY : machine->devices[i].link.status.state;
        EACH_JOINT (joint, &machine->rig->kinematics) {
            const RigMotor *motor = &wiring->motors[joint];
            machine->steps[joint] = machine->sent_steps[joint] = steps[joint];
            if (motor->device != i || leaves_servo_to_partner(&machine->rig->wiring, steps, joint))
                continue;
            message.place.channels |= (uint8_t)(1U << motor->channel);
            message.place.position[motor->channel] = wiring_to_device(motor, steps[joint]);
        }
        link_send(&machine->devices[i].link, &message);
    }
    drain(machine);
    for (int i = 0; i < wiring->device_count; i++)
        machine->devices[i].sent = machine->devices[i].link.status.done;
    const bool is_first = !machine->placed;
    machine->placed = true;
    machine_service(machine);
    if (is_first)
        machine->has_positions = machine->fault.kind == ERROR_NONE;
    return unlock_with_fault(machine, error);
}

static bool positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    Hardware *machine = (Hardware *)driver;
    pthread_mutex_lock(&machine->lock);
    while (machine->fault.kind == ERROR_NONE && machine->job_count &&
           machine->jobs[machine->job_count - 1].state != JOB_ENDED)
        machine_idle(machine);
    drain(machine);
    memset(steps, 0, JOINT_COUNT * sizeof *steps);
    EACH_JOINT (joint, &machine->rig->kinematics)
        steps[joint] = machine_reported_steps(machine, joint);
    const bool trusted = machine->has_positions && machine->positions_lost.kind == ERROR_NONE;
    pthread_mutex_unlock(&machine->lock);
    return trusted;
}

static bool pause_for(Driver *driver, int ms, Error *error)
{
    Hardware *machine = (Hardware *)driver;
    pthread_mutex_lock(&machine->lock);
    const int64_t until_ns = clock_now_ns(machine->clock) + ms * NS_PER_MS;
    while (machine->fault.kind == ERROR_NONE && clock_now_ns(machine->clock) < until_ns)
        machine_idle(machine);
    return unlock_with_fault(machine, error);
}

static Button start_button(Driver *driver)
{
    Hardware *machine = (Hardware *)driver;
    PinSet pins = 0;
    PinSet active = 0;
    pthread_mutex_lock(&machine->lock);
    machine_service(machine);
    for (const Device *device = machine->devices; device < machine->devices + DEVICES_MAX;
         device++) {
        pins |= device->setup.start;
        active |= device->setup.start & device->link.status.active;
    }
    pthread_mutex_unlock(&machine->lock);
    return active ? BUTTON_DOWN : pins ? BUTTON_UP : BUTTON_ABSENT;
}

static void show(Driver *driver, unsigned signals)
{
    Hardware *machine = (Hardware *)driver;
    pthread_mutex_lock(&machine->lock);
    machine->signals = signals;
    machine_service(machine);
    pthread_mutex_unlock(&machine->lock);
}

static bool is_alive(Driver *driver)
{
    Hardware *machine = (Hardware *)driver;
    bool alive = !machine->has_thread ||
                 clock_real_ns() - atomic_load(&machine->beat_ns) < ALIVE_MS * NS_PER_MS;
    for (int i = 0; i < machine->rig->wiring.device_count; i++) {
        Port *port = machine->devices[i].link.port;
        alive = alive && (!port->is_alive || port->is_alive(port));
    }
    return alive;
}

bool hardware_check_inputs(Hardware *machine, Error *error)
{
    pthread_mutex_lock(&machine->lock);
    const bool ok = check_inputs(machine, error);
    pthread_mutex_unlock(&machine->lock);
    return ok;
}

bool hardware_check_positions(Hardware *machine, Error *error)
{
    pthread_mutex_lock(&machine->lock);
    machine_service(machine);
    const bool ok = machine->positions_lost.kind == ERROR_NONE;
    if (!ok)
        *error = machine->positions_lost;
    pthread_mutex_unlock(&machine->lock);
    return ok;
}

static void *keep_in_touch(void *context)
{
    Hardware *machine = context;
    pthread_setname_np(pthread_self(), "motion");
    workers_make_realtime(LINK_PRIORITY);
    pthread_mutex_lock(&machine->lock);
    while (!atomic_load(&machine->closing)) {
        machine_idle(machine);
        atomic_store(&machine->beat_ns, clock_real_ns());
    }
    pthread_mutex_unlock(&machine->lock);
    return NULL;
}

Hardware *hardware_open_on_ports(const Rig *rig, Clock *clock, const atomic_int *signal, Port **ports,
                          int count, Error *error)
{
    Hardware *machine = memory_new(1, sizeof *machine, error);
    if (!machine) {
        while (count-- > 0)
            ports[count]->free(ports[count]);
        return NULL;
    }
    machine->driver = (Driver){submit,    wait,      stop,         clear_stop, place,
                               positions, pause_for, start_button, show,       is_alive};
    machine->rig = rig;
    machine->clock = clock;
    machine->signal = signal;
    // Whoever holds the lock borrows the priority of the thread that waits for it.
    pthread_mutexattr_t inheriting;
    pthread_mutexattr_init(&inheriting);
    pthread_mutexattr_setprotocol(&inheriting, PTHREAD_PRIO_INHERIT);
    if (pthread_mutex_init(&machine->lock, &inheriting) != 0)
        pthread_mutex_init(&machine->lock, NULL);
    pthread_mutexattr_destroy(&inheriting);
    pthread_mutex_lock(&machine->lock);
    bool ok = machine_connect(machine, ports, count, error);
    pthread_mutex_unlock(&machine->lock);
    if (ok && !clock->is_virtual) {
        atomic_store(&machine->beat_ns, clock_real_ns());
        machine->has_thread = pthread_create(&machine->thread, NULL, keep_in_touch, machine) == 0;
        ok = machine->has_thread || FAIL(error, ERROR_FAILED, "cannot start the machine's thread");
    }
    if (ok)
        return machine;
    hardware_free(machine);
    return NULL;
}

void hardware_free(Hardware *machine)
{
    if (!machine)
        return;
    atomic_store(&machine->closing, true);
    if (machine->has_thread)
        pthread_join(machine->thread, NULL);
    if (machine->placed || machine->signals) {
        show(&machine->driver, 0);
        stop(&machine->driver, "the program is ending");
        positions(&machine->driver, (int32_t[JOINT_COUNT]){0});
    }
    for (Device *device = machine->devices; device < machine->devices + DEVICES_MAX; device++)
        if (device->link.port)
            device->link.port->free(device->link.port);
    pthread_mutex_destroy(&machine->lock);
    free(machine);
}

Driver *hardware_driver(Hardware *machine)
{
    return &machine->driver;
}

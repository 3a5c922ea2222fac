// Decides when each group goes to its devices, and notes when it has ended.
#include "common/rig/shared_servo.h"
#include "motion/drivers/hardware/state.h"

#include <string.h>

// A group for several devices is given a start some way ahead, and is called off unless all have
// acknowledged it while a stop can still reach them.
static const int64_t CALL_OFF_NS = STOP_RELAY_MS * NS_PER_MS;
// On the wire: a ping's answer that is under way, the group, and its own answer.
static const int64_t EXCHANGES_NS = 22 * NS_PER_MS;
// A clock's rate is known better with each second that it is followed, up to this long.
static const int64_t SYNC_WAIT_NS = 7 * NS_PER_SECOND;

static int device_count(const Hardware *machine)
{
    return machine->rig->wiring.device_count;
}

int32_t machine_reported_steps(const Hardware *machine, int joint)
{
    const RigMotor *motor = &machine->rig->wiring.motors[joint];
    const int32_t position = machine->devices[motor->device].link.status.position[motor->channel];
    return shared_servo_is_past_rest(motor, position) ? motor->depth[0]
                                                      : wiring_from_device(motor, position);
}

static void update_signals(Device *device, unsigned signals)
{
    PinSet all = 0;
    PinSet active = 0;
    for (int signal = 0; signal < SIGNAL_COUNT; signal++) {
        all |= device->setup.signals[signal];
        active |= signals >> signal & 1 ? device->setup.signals[signal] : 0;
    }
    if (!all || (active == device->shown && !device->must_show) ||
        !link_is_delivered(&device->link))
        return;
    link_send(&device->link, &(Message){.type = MESSAGE_SIGNAL, .signals = active});
    device->shown = active;
    device->must_show = false;
}

static bool is_shared(const Job *job)
{
    return __builtin_popcount(job->devices) > 1;
}

static int64_t earliest_start_ns(const Hardware *machine, const Job *job, int64_t now_ns)
{
    int64_t delay_ns = USB_REQUEST_MS * NS_PER_MS;
    for (int i = 0; i < device_count(machine); i++)
        if (job->devices >> i & 1 && link_delay_ns(&machine->devices[i].link) > delay_ns)
            delay_ns = link_delay_ns(&machine->devices[i].link);
    const int64_t start_ns = now_ns + EXCHANGES_NS + 2 * delay_ns + CALL_OFF_NS;
    return start_ns > machine->free_ns ? start_ns : machine->free_ns;
}

// Whether the job's devices would stay in step to its end. If waiting does not bring that about,
// it stops the machine.
static bool are_clocks_known(Hardware *machine, Job *job, int64_t now_ns)
{
    const int64_t end_ns = earliest_start_ns(machine, job, now_ns) + driver_motion_ns(&job->group);
    for (int i = 0; i < device_count(machine); i++) {
        if (!(job->devices >> i & 1))
            continue;
        if (2 * sync_uncertainty_ns(&machine->devices[i].link.sync, end_ns) <= DEVICE_SKEW_MS * NS_PER_MS)
            continue;
        if (!job->sync_deadline_ns)
            job->sync_deadline_ns = now_ns + SYNC_WAIT_NS;
        if (now_ns > job->sync_deadline_ns)
            machine_halt_for(machine, i, "its clock cannot be followed closely enough");
        return false;
    }
    return true;
}

static void send_job(Hardware *machine, Job *job, int64_t now_ns)
{
    job->start_ns = earliest_start_ns(machine, job, now_ns);
    for (int i = 0; i < device_count(machine); i++) {
        Device *device = &machine->devices[i];
        if (!(job->devices >> i & 1))
            continue;
        Message message = {.type = MESSAGE_GROUP};
        message.group = requests_board_group(&machine->rig->wiring, i, &job->group, machine->sent_steps,
                                        sync_ns_per_tick(&device->link.sync));
        message.group.timed = is_shared(job);
        message.group.start = sync_tick_at(&device->link.sync, job->start_ns);
        link_send(&device->link, &message);
        job->tickets[i] = ++device->sent;
        device->settle_ns = job->group.settle_ns;
    }
    for (const DriverMove *move = job->group.moves; move < job->group.moves + job->group.count;
         move++) {
        Device *device = &machine->devices[machine->rig->wiring.motors[move->joint].device];
        device->is_grip_unconfirmed |= joint_is_slide(move->joint);
        machine->sent_steps[move->joint] = move->target_steps;
    }
    job->state = JOB_SENT;
}

static bool has_ended(const Hardware *machine, const Job *job)
{
    for (int i = 0; i < device_count(machine); i++)
        if (job->devices >> i & 1 &&
            (int8_t)(machine->devices[i].link.status.done - job->tickets[i]) < 0)
            return false;
    return true;
}

static void end_job(Hardware *machine, Job *job, int64_t now_ns)
{
    DriverReport *report = &job->report;
    *report = (DriverReport){.start_ns = INT64_MAX};
    for (int i = 0; i < device_count(machine); i++) {
        const Link *link = &machine->devices[i].link;
        if (!(job->devices >> i & 1))
            continue;
        // If its own report was lost, the next group's start says when it ended.
        const bool own = link->status.done == job->tickets[i];
        const int64_t end_ns =
            sync_time_of(&link->sync, own ? link->status.end : link->status.start) -
            (own ? 0 : job->group.settle_ns);
        const int64_t start_ns = own ? sync_time_of(&link->sync, link->status.start)
                                     : end_ns - driver_motion_ns(&job->group);
        report->start_ns = start_ns < report->start_ns ? start_ns : report->start_ns;
        report->end_ns = end_ns > report->end_ns ? end_ns : report->end_ns;
        for (const DriverMove *move = job->group.moves; move < job->group.moves + job->group.count;
             move++) {
            if (machine->rig->wiring.motors[move->joint].device == i)
                machine->steps[move->joint] =
                    own ? machine_reported_steps(machine, move->joint) : move->target_steps;
            if (move->seek != SEEK_NOTHING)
                machine->sent_steps[move->joint] = machine->steps[move->joint];
        }
    }
    report->end_ns = report->end_ns < now_ns ? report->end_ns : now_ns;
    memcpy(report->steps, machine->steps, sizeof report->steps);
    machine->free_ns = report->end_ns + job->group.settle_ns;
    machine->last_devices = job->devices;
    job->state = JOB_ENDED;
}

static void watch_job(Hardware *machine, Job *job, int64_t now_ns)
{
    if (!job->overdue_ns) // generous, since GPIO puts motion off when it runs late
        job->overdue_ns =
            now_ns + 4 * (driver_motion_ns(&job->group) + job->group.settle_ns) + 5 * NS_PER_SECOND;
    for (int i = 0; i < device_count(machine); i++) {
        if (!(job->devices >> i & 1))
            continue;
        if (is_shared(job) && now_ns > job->start_ns - CALL_OFF_NS &&
            !link_is_delivered(&machine->devices[i].link))
            machine_halt_for(machine, i, "it did not acknowledge a motion in time");
        if (now_ns > job->overdue_ns)
            machine_halt_for(machine, i, "a motion did not end");
    }
}

// A grip is confirmed by a status that the board made after its last group had ended and settled.
// The report of the end is not enough: a servo gets its last pulse up to 20 ms later.
static void confirm_grip(Device *device, int64_t now_ns)
{
    Link *link = &device->link;
    if (!device->is_grip_unconfirmed || link->status.done != device->sent)
        return;
    const double rested_ns =
        (int32_t)(link->status.heard - link->status.end) * sync_ns_per_tick(&link->sync);
    if (rested_ns >= (double)device->settle_ns)
        device->is_grip_unconfirmed = false;
    else if (now_ns >= sync_time_of(&link->sync, link->status.end) + device->settle_ns)
        link_ping(link);
}

static bool opens_a_slide(const Hardware *machine, const DriverGroup *group)
{
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        const RigMotor *motor = &machine->rig->wiring.motors[move->joint];
        if (!joint_is_slide(move->joint))
            continue;
        if (wiring_depth_at(motor, move->target_steps) <
            wiring_depth_at(motor, machine->sent_steps[move->joint]))
            return true;
    }
    return false;
}

// No slide opens on the strength of a grip that another device has not confirmed.
static bool awaits_a_grip(const Hardware *machine, const Job *job)
{
    for (int i = 0; i < device_count(machine); i++)
        if (machine->devices[i].is_grip_unconfirmed && job->devices != 1U << i)
            return opens_a_slide(machine, &job->group);
    return false;
}

// One device keeps its own groups in order, so they are sent ahead.
static bool may_queue_behind(const Job *job, const Job *before)
{
    if (before->state != JOB_SENT || before->group.moves[0].seek != SEEK_NOTHING)
        return false;
    return before->devices == job->devices && !is_shared(job);
}

static bool may_send(Hardware *machine, Job *job, int64_t now_ns)
{
    if (awaits_a_grip(machine, job))
        return false;
    if (job > machine->jobs && job[-1].state != JOB_ENDED)
        return may_queue_behind(job, job - 1);
    if (!is_shared(job))
        return job->devices == machine->last_devices || now_ns >= machine->free_ns;
    for (int i = 0; i < device_count(machine); i++)
        if (job->devices >> i & 1 && !link_is_delivered(&machine->devices[i].link))
            return false; // a signal is on its way, and would use up the time before the start
    return are_clocks_known(machine, job, now_ns);
}

void machine_service(Hardware *machine)
{
    const int signal = machine->signal ? atomic_load(machine->signal) : 0;
    if (signal) {
        Error reason;
        error_record(&reason, ERROR_FAILED, "the program got SIG%s", sigabbrev_np(signal));
        machine_halt(machine, &reason);
    }
    for (int device = 0; device < device_count(machine); device++)
        update_signals(&machine->devices[device], machine->signals);
    machine_check_devices(machine);
    const int64_t now_ns = clock_now_ns(machine->clock);
    for (int device = 0; device < device_count(machine); device++)
        if (machine->fault.kind == ERROR_NONE && device_count(machine) > 1)
            confirm_grip(&machine->devices[device], now_ns);
    for (Job *job = machine->jobs;
         job < machine->jobs + machine->job_count && machine->fault.kind == ERROR_NONE; job++) {
        const bool is_next = job == machine->jobs || job[-1].state == JOB_ENDED;
        if (job->state == JOB_SENT && is_next && has_ended(machine, job))
            end_job(machine, job, now_ns);
        else if (job->state == JOB_SENT && is_next)
            watch_job(machine, job, now_ns);
        else if (job->state == JOB_WAITING && may_send(machine, job, now_ns))
            send_job(machine, job, now_ns);
    }
}

void machine_idle(Hardware *machine)
{
    pthread_mutex_unlock(&machine->lock);
    clock_wait_until(machine->clock, clock_now_ns(machine->clock) + NS_PER_MS);
    pthread_mutex_lock(&machine->lock);
    machine_service(machine);
}

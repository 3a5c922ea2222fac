// Decides when each group goes to its devices, and notes when it has ended.
//
// Groups for a single device are sent ahead, and follow each other on that device's clock. A shared
// group, for several devices, is sent once all before it have ended, with one start time that is
// converted to each device's clock.
#include "motion/drivers/hardware/dispatch.h"

#include "common/rig/shared_servo.h"
#include "motion/drivers/hardware/faults.h"

#include <string.h>

// A group for several devices is given a start some way ahead, and is called off unless all have
// acknowledged it while a stop can still reach them.
static const int64_t CALL_OFF_NS = STOP_RELAY_MS * NS_PER_MS;
// On the wire: a ping's answer that is under way, the group, and its own answer.
static const int64_t EXCHANGES_NS = 22 * NS_PER_MS;
// A clock's rate is known better with each second that it is followed, up to this long.
static const int64_t SYNC_WAIT_NS = 7 * NS_PER_SECOND;

static int device_count(const Hardware *hardware)
{
    return hardware->rig->wiring.device_count;
}

int32_t dispatch_reported_steps(const Hardware *hardware, int joint)
{
    const RigMotor *motor = &hardware->rig->wiring.motors[joint];
    const int32_t position = hardware->devices[motor->device].link.status.position[motor->channel];
    return shared_servo_is_past_rest(motor, position) ? motor->depth[0]
                                                      : wiring_from_device(motor, position);
}

static void update_signals(DeviceState *device, unsigned signals)
{
    PinSet all = 0;
    PinSet active = 0;
    for (int signal = 0; signal < SIGNAL_COUNT; signal++) {
        all |= device->setup.signals[signal];
        active |= signals >> signal & 1 ? device->setup.signals[signal] : 0;
    }
    if (!all)
        return;
    const bool is_up_to_date = active == device->sent_signals && !device->must_resend_signals;
    if (is_up_to_date)
        return;
    if (!link_is_delivered(&device->link))
        return;
    link_send(&device->link, &(Message){.type = MESSAGE_SIGNAL, .signals = active});
    device->sent_signals = active;
    device->must_resend_signals = false;
}

static bool is_shared(const SubmittedGroup *queued)
{
    return __builtin_popcount(queued->devices) > 1;
}

static bool takes_part(const SubmittedGroup *queued, int device)
{
    return queued->devices >> device & 1;
}

// Returns the earliest start that every device of a shared group can acknowledge in time.
static int64_t earliest_start_ns(const Hardware *hardware, const SubmittedGroup *queued,
                                 int64_t now_ns)
{
    int64_t delay_ns = USB_REQUEST_MS * NS_PER_MS;
    for (int i = 0; i < device_count(hardware); i++) {
        if (!takes_part(queued, i))
            continue;
        if (link_delay_ns(&hardware->devices[i].link) > delay_ns)
            delay_ns = link_delay_ns(&hardware->devices[i].link);
    }
    const int64_t start_ns = now_ns + EXCHANGES_NS + 2 * delay_ns + CALL_OFF_NS;
    return start_ns > hardware->free_ns ? start_ns : hardware->free_ns;
}

// Returns whether the group's devices would stay in step to its end. If waiting does not bring that
// about, this halts the hardware.
static bool are_clocks_known(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    const int64_t end_ns =
        earliest_start_ns(hardware, queued, now_ns) + batch_motion_ns(&queued->group);
    for (int i = 0; i < device_count(hardware); i++) {
        if (!takes_part(queued, i))
            continue;
        if (2 * sync_uncertainty_ns(&hardware->devices[i].link.sync, end_ns) <=
            DEVICE_SKEW_MS * NS_PER_MS)
            continue;
        if (!queued->sync_deadline_ns)
            queued->sync_deadline_ns = now_ns + SYNC_WAIT_NS;
        if (now_ns > queued->sync_deadline_ns)
            faults_halt_for(hardware, i, "its clock cannot be followed closely enough");
        return false;
    }
    return true;
}

static void send_group(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    queued->start_ns = earliest_start_ns(hardware, queued, now_ns);
    for (int i = 0; i < device_count(hardware); i++) {
        DeviceState *device = &hardware->devices[i];
        if (!takes_part(queued, i))
            continue;
        Message message = {.type = MESSAGE_GROUP};
        message.group =
            requests_board_group(&hardware->rig->wiring, i, &queued->group, hardware->sent_steps,
                                 sync_ns_per_tick(&device->link.sync));
        message.group.timed = is_shared(queued);
        message.group.start = sync_tick_at(&device->link.sync, queued->start_ns);
        link_send(&device->link, &message);
        queued->done_counts[i] = ++device->sent;
        device->settle_ns = queued->group.settle_ns;
    }
    for (const Segment *move = queued->group.segments;
         move < queued->group.segments + queued->group.count; move++) {
        DeviceState *device = &hardware->devices[hardware->rig->wiring.motors[move->joint].device];
        device->is_grip_unconfirmed |= joint_is_slide(move->joint);
        hardware->sent_steps[move->joint] = move->target_steps;
    }
    queued->state = GROUP_SENT;
}

static bool has_ended(const Hardware *hardware, const SubmittedGroup *queued)
{
    for (int i = 0; i < device_count(hardware); i++) {
        if (!takes_part(queued, i))
            continue;
        if ((int8_t)(hardware->devices[i].link.status.done - queued->done_counts[i]) < 0)
            return false;
    }
    return true;
}

// Adds one device's times and positions to those of a group that has ended.
static void note_device_end(Hardware *hardware, SubmittedGroup *queued, int device)
{
    const BoardLink *link = &hardware->devices[device].link;
    const Batch *group = &queued->group;
    const bool is_own_status = link->status.done == queued->done_counts[device];
    int64_t start_ns = sync_time_of(&link->sync, link->status.start);
    int64_t end_ns = sync_time_of(&link->sync, link->status.end);
    if (!is_own_status) { // that one was lost, but the next group's start says when this ended
        end_ns = start_ns - group->settle_ns;
        start_ns = end_ns - batch_motion_ns(group);
    }
    if (start_ns < queued->report.start_ns)
        queued->report.start_ns = start_ns;
    if (end_ns > queued->report.end_ns)
        queued->report.end_ns = end_ns;
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        if (hardware->rig->wiring.motors[move->joint].device == device)
            hardware->steps[move->joint] =
                is_own_status ? dispatch_reported_steps(hardware, move->joint) : move->target_steps;
        if (move->seek != SEEK_NOTHING) // it ended wherever its sensor is
            hardware->sent_steps[move->joint] = hardware->steps[move->joint];
    }
}

static void end_group(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    DriverReport *report = &queued->report;
    *report = (DriverReport){.start_ns = INT64_MAX};
    for (int i = 0; i < device_count(hardware); i++)
        if (takes_part(queued, i))
            note_device_end(hardware, queued, i);
    if (report->end_ns > now_ns)
        report->end_ns = now_ns;
    memcpy(report->steps, hardware->steps, sizeof report->steps);
    hardware->free_ns = report->end_ns + queued->group.settle_ns;
    hardware->last_devices = queued->devices;
    queued->state = GROUP_ENDED;
}

// Halts the hardware if a group that was sent is not acknowledged in time, or does not end.
static void watch_group(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    if (!queued->overdue_ns) // generous, since GPIO puts motion off when it runs late
        queued->overdue_ns = now_ns +
                             4 * (batch_motion_ns(&queued->group) + queued->group.settle_ns) +
                             5 * NS_PER_SECOND;
    const bool must_be_acknowledged = is_shared(queued) && now_ns > queued->start_ns - CALL_OFF_NS;
    for (int i = 0; i < device_count(hardware); i++) {
        if (!takes_part(queued, i))
            continue;
        if (must_be_acknowledged && !link_is_delivered(&hardware->devices[i].link))
            faults_halt_for(hardware, i, "it did not acknowledge a motion in time");
        if (now_ns > queued->overdue_ns)
            faults_halt_for(hardware, i, "a motion did not end");
    }
}

// A grip is confirmed by a status that the board made after its last group had ended and settled.
// The report of the end is not enough: a servo gets its last pulse up to 20 ms later.
static void confirm_grip(DeviceState *device, int64_t now_ns)
{
    BoardLink *link = &device->link;
    if (!device->is_grip_unconfirmed)
        return;
    if (link->status.done != device->sent)
        return;
    const double rested_ns =
        (int32_t)(link->status.heard - link->status.end) * sync_ns_per_tick(&link->sync);
    if (rested_ns >= (double)device->settle_ns)
        device->is_grip_unconfirmed = false;
    else if (now_ns >= sync_time_of(&link->sync, link->status.end) + device->settle_ns)
        link_ping(link);
}

static bool opens_a_slide(const Hardware *hardware, const Batch *group)
{
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        const RigMotor *motor = &hardware->rig->wiring.motors[move->joint];
        if (!joint_is_slide(move->joint))
            continue;
        if (wiring_depth_at(motor, move->target_steps) <
            wiring_depth_at(motor, hardware->sent_steps[move->joint]))
            return true;
    }
    return false;
}

// No slide may open while another device has a grip that it has not confirmed.
static bool awaits_a_grip(const Hardware *hardware, const SubmittedGroup *queued)
{
    for (int i = 0; i < device_count(hardware); i++) {
        if (queued->devices == 1U << i)
            continue;
        if (hardware->devices[i].is_grip_unconfirmed)
            return opens_a_slide(hardware, &queued->group);
    }
    return false;
}

// Returns whether a group may be sent while the one before it has not ended. It may if both are for
// the same single device, which keeps its own groups in order.
static bool may_queue_behind(const SubmittedGroup *queued, const SubmittedGroup *before)
{
    if (before->state != GROUP_SENT)
        return false;
    if (before->group.segments[0].seek != SEEK_NOTHING) // where that one ends is not known yet
        return false;
    if (is_shared(queued))
        return false;
    return before->devices == queued->devices;
}

// Returns whether every group before this one has ended.
static bool is_next(const Hardware *hardware, const SubmittedGroup *queued)
{
    return queued == hardware->queue || queued[-1].state == GROUP_ENDED;
}

static bool may_send_shared(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    for (int i = 0; i < device_count(hardware); i++) {
        if (!takes_part(queued, i))
            continue;
        if (!link_is_delivered(&hardware->devices[i].link))
            return false; // a signal is on its way, and would use up the time before the start
    }
    return are_clocks_known(hardware, queued, now_ns);
}

static bool may_send(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    if (awaits_a_grip(hardware, queued))
        return false;
    if (!is_next(hardware, queued))
        return may_queue_behind(queued, queued - 1);
    if (is_shared(queued))
        return may_send_shared(hardware, queued, now_ns);
    if (queued->devices == hardware->last_devices) // it waits for its own settling
        return true;
    return now_ns >= hardware->free_ns;
}

static void advance_group(Hardware *hardware, SubmittedGroup *queued, int64_t now_ns)
{
    if (queued->state == GROUP_WAITING) {
        if (may_send(hardware, queued, now_ns))
            send_group(hardware, queued, now_ns);
        return;
    }
    if (queued->state == GROUP_ENDED)
        return;
    if (!is_next(hardware, queued))
        return;
    if (has_ended(hardware, queued))
        end_group(hardware, queued, now_ns);
    else
        watch_group(hardware, queued, now_ns);
}

void dispatch_service(Hardware *hardware)
{
    const int signal = hardware->signal ? atomic_load(hardware->signal) : 0;
    if (signal) {
        Error reason;
        error_record(&reason, ERROR_FAILED, "the program got SIG%s", sigabbrev_np(signal));
        faults_halt(hardware, &reason);
    }
    for (int device = 0; device < device_count(hardware); device++)
        update_signals(&hardware->devices[device], hardware->signals);
    faults_check_devices(hardware);
    if (hardware_is_halted(hardware))
        return;
    const int64_t now_ns = clock_now_ns(hardware->clock);
    if (device_count(hardware) > 1)
        for (int device = 0; device < device_count(hardware); device++)
            confirm_grip(&hardware->devices[device], now_ns);
    for (int i = 0; i < hardware->queue_length; i++) {
        advance_group(hardware, &hardware->queue[i], now_ns);
        if (hardware_is_halted(hardware))
            return;
    }
}

void dispatch_idle(Hardware *hardware)
{
    pthread_mutex_unlock(&hardware->lock);
    clock_wait_until(hardware->clock, clock_now_ns(hardware->clock) + NS_PER_MS);
    pthread_mutex_lock(&hardware->lock);
    dispatch_service(hardware);
}

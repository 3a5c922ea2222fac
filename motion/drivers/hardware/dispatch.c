// Decides when each batch goes to its devices, and by how much it is put off.
//
// Where one device has every motor, it is sent each batch as soon as it has room. It keeps its own
// motions in order, even if it runs late.
//
// Several devices each run their own part of the timeline, at exact times. None of them sees
// another fail, so what each has been sent is what it does until the host's stop arrives. Three
// rules limit that:
//  - A move that lets go of the cube waits for the other devices' grips (grips.h).
//  - A batch is sent only just ahead of its start, and only while every device that is still busy
//    has lately been heard from. So little more begins once a device has fallen silent.
//  - A batch that is not acknowledged in time is called off before it starts (progress.h).
// A batch that needs only one of several devices can also run by itself, with none before or after
// it under way. Homing moves do, since they are too long for the clocks to stay in step.
#include "motion/drivers/hardware/dispatch.h"

#include "common/rig/devices/shared_servo.h"
#include "motion/drivers/hardware/faults.h"
#include "motion/drivers/hardware/grips.h"
#include "motion/drivers/hardware/progress.h"

#include <string.h>

// A batch is sent this much sooner than a working link needs, which leaves time for one resend.
static const int64_t SLACK_NS = 40 * NS_PER_MS;
// A device that answers is heard from more often than this, even behind a slow USB adapter.
static const int64_t QUIET_NS = 80 * NS_PER_MS;

static int64_t later(int64_t one_ns, int64_t other_ns)
{
    return one_ns > other_ns ? one_ns : other_ns;
}

static bool takes_part(const QueuedBatch *queued, int device)
{
    return queued->devices >> device & 1;
}

// Returns the segments of a batch that are this device's.
static Batch part_of(const Hardware *hardware, const Batch *batch, int device)
{
    Batch part = {
        .settle_ns = batch->settle_ns, .hand_holds = batch->hand_holds, .message = batch->message};
    EACH_SEGMENT (segment, batch)
        if (hardware_device_of(hardware, segment->joint) == device)
            part.segments[part.count++] = *segment;
    return part;
}

static bool seeks(const Batch *batch)
{
    EACH_SEGMENT (segment, batch)
        if (segment->seek != SEEK_NOTHING)
            return true;
    return false;
}

static bool is_first_to_run(const Hardware *hardware, const QueuedBatch *queued)
{
    return queued == hardware->queue || queued[-1].has_ended;
}

// Returns whether anything may be sent while this batch runs.
static bool may_be_followed(const Hardware *hardware, const QueuedBatch *running)
{
    if (seeks(&running->batch)) // where it ends is not known yet
        return false;
    return running->is_exact || hardware->has_one_mover;
}

static bool is_a_busy_device_silent(const Hardware *hardware, int64_t now_ns)
{
    unsigned busy = 0;
    EACH_QUEUED (queued, hardware)
        busy |= queued->running;
    EACH_DEVICE (device, hardware)
        if (busy >> device & 1 &&
            hardware->devices[device]->status.confirmed_ns < now_ns - QUIET_NS)
            return true;
    return false;
}

// Returns whether the batches ahead of this one let it be sent.
static bool is_way_clear(const Hardware *hardware, const QueuedBatch *queued, int64_t now_ns)
{
    if (grips_are_awaited(hardware, &queued->batch))
        return false;
    if (is_first_to_run(hardware, queued))
        return true;
    if (!may_be_followed(hardware, queued - 1))
        return false;
    if (hardware->has_one_mover)
        return true;
    return !is_a_busy_device_silent(hardware, now_ns);
}

// Returns the delay after which none of the batch's motors is still making an earlier move.
static int64_t delay_for_motors_ns(const Hardware *hardware, const QueuedBatch *queued)
{
    int64_t delay_ns = 0;
    EACH_SEGMENT (segment, &queued->batch) {
        const int partner = shared_servo_partner(&hardware->rig->wiring, segment->joint);
        for (const QueuedBatch *before = hardware->queue; before < queued; before++) {
            if (!before->running)
                continue;
            EACH_SEGMENT (earlier, &before->batch)
                if (earlier->joint == segment->joint || earlier->joint == partner)
                    delay_ns = later(delay_ns, segment_end_ns(earlier) - segment->start_ns);
        }
    }
    return delay_ns;
}

// Returns how long before its start the batch must be sent, or -1 if a device has no room for it.
static int64_t lead_of(const Hardware *hardware, const QueuedBatch *queued)
{
    int64_t lead_ns = 0;
    EACH_DEVICE (index, hardware) {
        Device *device = hardware->devices[index];
        if (!takes_part(queued, index))
            continue;
        const Batch part = part_of(hardware, &queued->batch, index);
        if (!device->has_room(device, &part))
            return -1;
        lead_ns = later(lead_ns, device->lead_ns(device, &part));
    }
    return lead_ns;
}

bool dispatch_is_in_step(const Hardware *hardware, int device, int64_t time_ns)
{
    Device *own = hardware->devices[device];
    return 2 * own->uncertainty_ns(own, time_ns) <= DEVICE_SKEW_MS * NS_PER_MS;
}

// Returns a device of the batch that would not stay in step until `end_ns`, or NO_DEVICE.
static int device_out_of_step(const Hardware *hardware, const QueuedBatch *queued, int64_t end_ns)
{
    EACH_DEVICE (device, hardware)
        if (takes_part(queued, device) && !dispatch_is_in_step(hardware, device, end_ns))
            return device;
    return NO_DEVICE;
}

static void send_batch(Hardware *hardware, QueuedBatch *queued, int64_t delay_ns, Timing timing)
{
    batch_shift(&queued->batch, delay_ns);
    hardware->delay_ns = queued->delay_ns = delay_ns;
    grips_note_sent(hardware, queued);
    EACH_SEGMENT (segment, &queued->batch) {
        segment->from_steps = hardware->sent_steps[segment->joint];
        hardware->sent_steps[segment->joint] = segment->target_steps;
    }
    queued->is_sent = true;
    queued->is_exact = timing == TIMING_EXACT;
    queued->running = queued->devices;
    queued->report = (DriverReport){.start_ns = INT64_MAX};
    EACH_DEVICE (index, hardware) {
        Device *device = hardware->devices[index];
        if (!takes_part(queued, index))
            continue;
        const Batch part = part_of(hardware, &queued->batch, index);
        device->send(device, &part, timing);
        device->service(device, clock_now_ns(hardware->clock));
    }
}

// Returns the least by which the batch must be put off, if it cannot start before `earliest_ns`.
static int64_t delay_of(const Hardware *hardware, const QueuedBatch *queued, int64_t earliest_ns)
{
    int64_t delay_ns = later(hardware->delay_ns, delay_for_motors_ns(hardware, queued));
    if (is_first_to_run(hardware, queued)) // otherwise its device passes the lateness on
        delay_ns = later(delay_ns, hardware->late_ns);
    return later(delay_ns, earliest_ns - batch_start_ns(&queued->batch));
}

// Sends a batch of one device without exact timing, if its turn has come. Only the device knows
// whether a batch that follows another is late, since it may be running late itself. Putting that
// off here too would add the device's lateness again with every batch.
static void send_loosely(Hardware *hardware, QueuedBatch *queued, int64_t earliest_ns)
{
    const int64_t start_ns = batch_start_ns(&queued->batch);
    if (is_first_to_run(hardware, queued))
        send_batch(hardware, queued, delay_of(hardware, queued, earliest_ns), TIMING_LOOSE);
    else if (hardware->has_one_mover)
        send_batch(hardware, queued, delay_of(hardware, queued, start_ns), TIMING_FOLLOWS);
}

// Halts the hardware if the batch has waited too long for this device's clock to be known.
static void wait_for_clock(Hardware *hardware, QueuedBatch *queued, int device, int64_t now_ns)
{
    if (!queued->sync_deadline_ns)
        queued->sync_deadline_ns = now_ns + SYNC_WAIT_MS * NS_PER_MS;
    if (now_ns > queued->sync_deadline_ns)
        faults_halt_for(hardware, device, "its clock cannot be followed closely enough");
}

// Returns the earliest start of the batches that have not been sent. They are sent in order, but
// one may start before another that is ahead of it.
static int64_t next_start_ns(const Hardware *hardware)
{
    int64_t start_ns = INT64_MAX;
    EACH_QUEUED (queued, hardware)
        if (!queued->is_sent && batch_start_ns(&queued->batch) < start_ns)
            start_ns = batch_start_ns(&queued->batch);
    return start_ns;
}

// Sends a batch on a rig with several devices, if its turn has come.
static void send_in_step(Hardware *hardware, QueuedBatch *queued, int64_t lead_ns, int64_t now_ns)
{
    const int64_t earliest_ns = now_ns + lead_ns + CALL_OFF_MS * NS_PER_MS;
    const int64_t delay_ns = delay_of(hardware, queued, earliest_ns);
    if (next_start_ns(hardware) + delay_ns > earliest_ns + SLACK_NS)
        return;
    const bool has_one_device = __builtin_popcount(queued->devices) == 1;
    const int stray = device_out_of_step(hardware, queued, batch_end_ns(&queued->batch) + delay_ns);
    const bool should_run_alone = stray != NO_DEVICE || queued->batch.segments[0].is_homing;
    if (has_one_device && should_run_alone)
        send_loosely(hardware, queued, now_ns + lead_ns);
    else if (stray != NO_DEVICE)
        wait_for_clock(hardware, queued, stray, now_ns);
    else
        send_batch(hardware, queued, delay_ns, TIMING_EXACT);
}

static void send_if_due(Hardware *hardware, QueuedBatch *queued)
{
    const int64_t now_ns = clock_now_ns(hardware->clock);
    if (!is_way_clear(hardware, queued, now_ns))
        return;
    const int64_t lead_ns = lead_of(hardware, queued);
    if (lead_ns < 0)
        return;
    if (hardware->has_one_mover)
        send_loosely(hardware, queued, now_ns + lead_ns);
    else
        send_in_step(hardware, queued, lead_ns, now_ns);
}

void dispatch_service(Hardware *hardware)
{
    const int signal = hardware->signal ? atomic_load(hardware->signal) : 0;
    if (signal) {
        Error reason;
        error_record(&reason, ERROR_FAILED, "the program got SIG%s", sigabbrev_np(signal));
        faults_halt(hardware, &reason);
    }
    faults_check_devices(hardware);
    if (hardware_is_halted(hardware))
        return;
    progress_follow(hardware, clock_now_ns(hardware->clock));
    grips_confirm(hardware, clock_now_ns(hardware->clock));
    EACH_QUEUED (queued, hardware) {
        if (hardware_is_halted(hardware))
            return;
        if (!queued->is_sent)
            send_if_due(hardware, queued);
        if (!queued->is_sent)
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

// Joins the devices' reports of each batch into one, and watches for those that do not come.
#include "motion/drivers/hardware/progress.h"

#include "motion/drivers/hardware/faults.h"
#include "motion/drivers/hardware/grips.h"

#include <string.h>

static void add_report(Hardware *hardware, QueuedBatch *queued, int device,
                       const DriverReport *part)
{
    DriverReport *whole = &queued->report;
    if (part->start_ns < whole->start_ns)
        whole->start_ns = part->start_ns;
    if (part->end_ns > whole->end_ns)
        whole->end_ns = part->end_ns;
    EACH_SEGMENT (segment, &queued->batch)
        if (hardware_device_of(hardware, segment->joint) == device)
            whole->steps[segment->joint] = part->steps[segment->joint];
    queued->running &= ~(1U << device);
    grips_note_ended(hardware, queued, device, part->end_ns);
}

static void take_reports(Hardware *hardware, int device)
{
    EACH_QUEUED (queued, hardware) {
        DriverReport part;
        if (!(queued->running >> device & 1))
            continue;
        if (!hardware->devices[device]->take_report(hardware->devices[device], &part))
            return;
        add_report(hardware, queued, device, &part);
    }
}

static void end_batch(Hardware *hardware, QueuedBatch *queued, int64_t now_ns)
{
    DriverReport *report = &queued->report;
    EACH_SEGMENT (segment, &queued->batch) {
        hardware->steps[segment->joint] = report->steps[segment->joint];
        if (segment->seek == SEEK_NOTHING)
            continue;
        // It ended wherever its sensor is, and nothing has been sent behind it.
        hardware->sent_steps[segment->joint] = report->steps[segment->joint];
        if (hardware->queued_steps[segment->joint] == segment->target_steps)
            hardware->queued_steps[segment->joint] = report->steps[segment->joint];
    }
    memcpy(report->steps, hardware->steps, sizeof report->steps);
    if (report->end_ns > now_ns)
        report->end_ns = now_ns;
    const int64_t late_ns = queued->delay_ns + report->end_ns - batch_end_ns(&queued->batch);
    if (!queued->is_exact && late_ns > hardware->late_ns)
        hardware->late_ns = late_ns;
    queued->has_ended = true;
}

// Watches the oldest batch that is still running.
static void watch_end(Hardware *hardware, QueuedBatch *queued, int64_t now_ns)
{
    if (hardware->rig->wiring.devices[__builtin_ctz(queued->running)].kind->takes_moves)
        return;
    if (!queued->overdue_ns) { // generous, since a device may run late
        const int64_t start_ns = batch_start_ns(&queued->batch);
        queued->overdue_ns = (start_ns > now_ns ? start_ns : now_ns) +
                             4 * batch_motion_ns(&queued->batch) + 5 * NS_PER_SECOND;
    }
    if (now_ns > queued->overdue_ns)
        faults_halt_for(hardware, __builtin_ctz(queued->running), "a motion did not end");
}

static void watch_acknowledgement(Hardware *hardware, int device, int64_t now_ns)
{
    const QueuedBatch *queued = hardware_unacknowledged(hardware, device);
    if (!queued)
        return;
    if (!queued->is_exact)
        return;
    if (now_ns >= batch_start_ns(&queued->batch) - CALL_OFF_MS * NS_PER_MS)
        faults_halt_for(hardware, device, "it did not acknowledge a motion in time");
}

void progress_follow(Hardware *hardware, int64_t now_ns)
{
    EACH_DEVICE (device, hardware) {
        take_reports(hardware, device);
        watch_acknowledgement(hardware, device, now_ns);
    }
    EACH_QUEUED (queued, hardware) {
        if (!queued->is_sent)
            return;
        if (queued->running) {
            watch_end(hardware, queued, now_ns);
            return;
        }
        if (!queued->has_ended)
            end_batch(hardware, queued, now_ns);
    }
}

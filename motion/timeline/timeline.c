// Keeps the batches that a driver has. Their times stay as they were scheduled: a driver that puts
// one off puts off all behind it, so the gaps that the interlock has checked never shrink.
#include "motion/timeline/timeline.h"

#include <string.h>

void timeline_init(Timeline *timeline, const Rig *rig, Driver *driver,
                   const int32_t steps[JOINT_COUNT])
{
    timeline->driver = driver;
    timeline->oldest = timeline->count = 0;
    timeline->delay_ns = 0;
    memcpy(timeline->steps, steps, sizeof timeline->steps);
    interlock_init(&timeline->interlock, rig, steps, clock_now_ns(driver->clock));
}

// Returns the place in the ring of the batch that is so many after the oldest.
static int place_of(const Timeline *timeline, int index)
{
    return (timeline->oldest + index) % DRIVER_QUEUE;
}

bool timeline_has_room(const Timeline *timeline)
{
    return timeline->count + BATCH_LIST_MAX <= DRIVER_QUEUE;
}

static bool is_seeking(const Timeline *timeline)
{
    for (int i = 0; i < timeline->count; i++)
        EACH_SEGMENT (segment, &timeline->sent[place_of(timeline, i)])
            if (segment->seek != SEEK_NOTHING)
                return true;
    return false;
}

// Puts the list on the shared clock, and gives the interlock as it is with the list admitted.
static bool place(const Timeline *timeline, BatchList *list, int64_t overlap_ns,
                  Interlock *interlock, Error *error)
{
    if (!timeline_has_room(timeline))
        return FAIL(error, ERROR_FAILED, "internal fault: the driver has no room for a motion");
    if (is_seeking(timeline))
        return FAIL(error, ERROR_FAILED, "internal fault: a motion follows a search for a sensor");
    *interlock = timeline->interlock;
    if (!timeline->count) {
        interlock_init(interlock, interlock->rig, timeline->steps,
                       clock_now_ns(timeline->driver->clock));
        overlap_ns = 0;
    }
    batch_list_shift(list, interlock->settled_ns - overlap_ns);
    return interlock_admit(interlock, list, error);
}

bool timeline_allows(const Timeline *timeline, const BatchList *list, Error *error)
{
    BatchList placed = *list;
    Interlock interlock;
    return place(timeline, &placed, 0, &interlock, error);
}

bool timeline_send(Timeline *timeline, const BatchList *list, int64_t overlap_ns, Error *error)
{
    BatchList placed = *list;
    Interlock interlock;
    if (!place(timeline, &placed, overlap_ns, &interlock, error))
        return false;
    timeline->interlock = interlock;
    EACH_BATCH (batch, &placed) {
        if (!timeline->driver->submit(timeline->driver, batch, error))
            return false;
        timeline->sent[place_of(timeline, timeline->count++)] = *batch;
    }
    return true;
}

bool timeline_wait_one(Timeline *timeline, DriverReport *report, Error *error)
{
    if (!timeline->driver->wait(timeline->driver, report, error))
        return false;
    if (!timeline->count)
        return FAIL(error, ERROR_FAILED, "there is no motion to wait for");
    const int64_t delay_ns = report->start_ns - batch_start_ns(&timeline->sent[timeline->oldest]);
    timeline->oldest = place_of(timeline, 1);
    timeline->count--;
    timeline->delay_ns = timeline->count ? delay_ns : 0;
    memcpy(timeline->steps, report->steps, sizeof timeline->steps);
    return true;
}

bool timeline_wait_all(Timeline *timeline, Error *error)
{
    while (timeline->count)
        if (!timeline_wait_one(timeline, &(DriverReport){0}, error))
            return false;
    return true;
}

int64_t timeline_end_ns(const Timeline *timeline)
{
    return timeline->interlock.settled_ns;
}

double timeline_steps_at(const Timeline *timeline, int joint, int64_t time_ns)
{
    const int64_t scheduled_ns = time_ns - timeline->delay_ns;
    double steps = timeline->steps[joint];
    for (int i = 0; i < timeline->count; i++)
        EACH_SEGMENT (segment, &timeline->sent[place_of(timeline, i)])
            if (segment->joint == joint && segment->start_ns <= scheduled_ns)
                steps = segment_steps_at(segment, scheduled_ns);
    return steps;
}

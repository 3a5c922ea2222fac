// The timeline: the only way to a driver. Plans, jogs, homing and calibration all give it lists of
// batches. It places each on the shared clock, passes it through the interlock, and sends it.
#pragma once

#include "motion/drivers/driver.h"
#include "motion/interlock/interlock.h"

// Start it with timeline_init. There is nothing to free. After a failure of the driver, ask that
// where the joints are, and start a new timeline.
typedef struct {
    Driver *driver;
    Interlock interlock;
    Batch sent[DRIVER_QUEUE]; // the batches that have not been waited for, as a ring
    int oldest, count;
    int32_t steps[JOINT_COUNT]; // before those batches
    int64_t delay_ns; // by which the driver is known to have put them off
} Timeline;

// Starts a timeline whose joints rest at these steps. The rig and the driver must outlive it.
void timeline_init(Timeline *timeline, const Rig *rig, Driver *driver,
                   const int32_t steps[JOINT_COUNT]);

// Returns whether the driver has room for a list of any length.
bool timeline_has_room(const Timeline *timeline);
// Returns whether the interlock would admit a list that follows all motion so far. The list's times
// count from 0. If not, the error says why.
bool timeline_allows(const Timeline *timeline, const BatchList *list, Error *error);
// Sends a list whose times count from 0. It starts `overlap_ns` before all earlier motion has
// settled, or now if all has been waited for. If the interlock refuses it, nothing is sent.
bool timeline_send(Timeline *timeline, const BatchList *list, int64_t overlap_ns, Error *error);

// Waits until the oldest batch has ended and settled, and gives the driver's report of it.
bool timeline_wait_one(Timeline *timeline, DriverReport *report, Error *error);
// Waits for every batch.
bool timeline_wait_all(Timeline *timeline, Error *error);

// Returns when all motion is scheduled to have settled, without any delay by the driver.
int64_t timeline_end_ns(const Timeline *timeline);
// Returns where a joint is at a time on the shared clock, from the last wait on. It allows for the
// delays that the driver has reported so far.
double timeline_steps_at(const Timeline *timeline, int joint, int64_t time_ns);

// The executor, which runs plans. It compiles each group and gives it to a timeline shortly before
// it is due, and logs when each group ran.
#pragma once

#include "motion/action.h"
#include "motion/timeline/timeline.h"

// The driver has the motion for at least this long after the oldest unfinished group. That covers a
// serial link's delay, and whatever the caller does between two waits.
enum { EXECUTOR_LEAD_MS = 150 };

// A group that the executor has taken, with its real times once it has finished.
typedef struct {
    Group group;
    int64_t start_ns, end_ns; // as the driver reported them
} LoggedGroup;

typedef struct Executor Executor;

// Returns a new executor for executor_free, or NULL if memory is short. `pose` is where the joints
// rest now. `speed_percent` is from 1 to 100. The rig and the driver must outlive the executor.
Executor *executor_new(const Rig *rig, Driver *driver, const Pose *pose, int speed_percent,
                       Error *error);
// Frees the executor, which may be NULL. It does not stop the driver.
void executor_free(Executor *executor);

// Queues a copy of the plan, and starts it without waiting for it. Its first group overlaps any
// unfinished group before it as far as is safe. If the interlock refuses any group, this fails and
// queues none. If the driver refuses one, this fails and stops the driver.
bool executor_append(Executor *executor, const Plan *plan, Error *error);
// Drops the groups that neither the driver nor a sketch has yet, and queues the plan in their
// place. It fails as executor_append does, and drops nothing if the interlock refuses.
bool executor_replace_unsent(Executor *executor, const Plan *plan, Error *error);
// Returns whether more groups must be appended before the next wait, if the motors are not to wait
// for them.
bool executor_wants_more(const Executor *executor);
// Returns how many queued groups have not finished.
size_t executor_unfinished(const Executor *executor);

// Waits for the oldest unfinished group, if any, and checks that every joint reached its target.
// Any failure stops the driver.
bool executor_wait_one(Executor *executor, Error *error);
// Waits for every queued group. Any failure stops the driver.
bool executor_wait_all(Executor *executor, Error *error);
// Returns the groups that have finished, and sets `count`. The executor keeps the array, which is
// valid until the next append or replace.
const LoggedGroup *executor_log(const Executor *executor, size_t *count);
// Returns the executor's timeline, which says where a joint is at a time. The executor keeps it.
const Timeline *executor_timeline(const Executor *executor);

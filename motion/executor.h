// Sends groups through the interlock and the calibration to a driver, and logs what happened.
#pragma once

#include "motion/tuning.h"

typedef struct {
    Group group;
    int64_t start_ns, end_ns; // as the driver reported them
} LoggedGroup;

typedef struct Executor Executor;

// The rig and the driver must outlive it. `pose` is where the joints are now.
Executor *executor_new(const Kinematics *kinematics, const MotionTuning *tuning, Driver *driver,
                       const Pose *pose, Error *error);
void executor_free(Executor *executor);

// Each checks the whole plan first and takes none of it if any is refused. Motion starts at once.
bool executor_append(Executor *executor, const Plan *plan, Error *error);
// Drops the groups that the driver does not have yet, and appends the plan in their place.
bool executor_replace_unsent(Executor *executor, const Plan *plan, Error *error);
// Where the joints will be after the groups that the driver has, and after all of them.
Pose executor_sent_pose(const Executor *executor);
Pose executor_final_pose(const Executor *executor);
size_t executor_unfinished(const Executor *executor); // groups

// Waits for the oldest unfinished group, or for all. Any failure stops the driver.
bool executor_wait_one(Executor *executor, Error *error);
bool executor_wait_all(Executor *executor, Error *error);
// The groups that have finished, valid until the next append or replace.
const LoggedGroup *executor_log(const Executor *executor, size_t *count);

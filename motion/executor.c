// The executor's queue of groups.
//
// One array holds the groups that are done, sent and waiting, in that order. A group may reach the
// driver in several parts: a release that waits for a grip, the take-up of backlash, and a wiggle.
#include "motion/executor.h"

#include "common/base/memory.h"
#include "motion/interlock.h"
#include "motion/mechanisms/handover.h"
#include "motion/mechanisms/mechanism.h"

#include <string.h>

struct Executor {
    const Kinematics *kinematics;
    MotionTuning tuning;
    Driver *driver;
    LoggedGroup *groups;
    size_t done, sent, count, capacity; // of groups; `sent` includes those that are done
    // The parts of the group that was sent last.
    Batch parts[TAKE_UP_PARTS + WIGGLE_PARTS + RELEASE_PARTS];
    int part_count, parts_sent;
    int parts_in_driver;
    bool
        ends_group[DRIVER_QUEUE]; // for each part that the driver has: whether it is a group's last
    int64_t free_ns; // when the last part will have settled, on the timeline
    Pose done_pose, sent_pose, final_pose;
};

Executor *executor_new(const Kinematics *kinematics, const MotionTuning *tuning, Driver *driver,
                       const Pose *pose, Error *error)
{
    Executor *executor = memory_new(1, sizeof *executor, error);
    if (executor)
        *executor = (Executor){.kinematics = kinematics,
                               .tuning = *tuning,
                               .driver = driver,
                               .done_pose = *pose,
                               .sent_pose = *pose,
                               .final_pose = *pose};
    return executor;
}

void executor_free(Executor *executor)
{
    if (executor)
        free(executor->groups);
    free(executor);
}

// Stops the driver, with the error as the reason. Returns false, for the caller to return.
static bool stop_driver(Executor *executor, const Error *error)
{
    executor->driver->stop(executor->driver, error->message);
    return false;
}

// Returns, as bits, the arms that have a layer in their grip. An arm with no slide always has.
static unsigned gripping_arms(const Kinematics *kinematics, const Pose *pose)
{
    unsigned arms = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (pose_depth(pose, arm) || !kinematics_has_joint(kinematics, joint_of_slide(arm)))
            arms |= 1U << arm;
    return arms;
}

// Converts the next waiting group into the parts that the driver will get.
static void split_next_group(Executor *executor)
{
    const Kinematics *kinematics = executor->kinematics;
    const MotionTuning *tuning = &executor->tuning;
    const Group *group = &executor->groups[executor->sent++].group;
    Pose *pose = &executor->sent_pose;
    int32_t from[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        from[joint] = motion_tuning_steps(tuning, joint, pose->at[joint]);
    if (!executor->parts_in_driver)
        executor->free_ns = 0;
    const unsigned gripping = gripping_arms(kinematics, pose);
    const unsigned releasing = handover_slides_awaiting_grip(kinematics, pose, group);
    const unsigned wiggling = mechanism_wiggling_arms(kinematics, group);
    group_apply(group, pose);

    const Batch whole = motion_tuning_apply(tuning, group);
    Batch *parts = executor->parts;
    int count = motion_tuning_take_up(tuning, &whole, from, gripping, parts);
    count = motion_tuning_release_later(kinematics, releasing, parts, count);
    executor->part_count = motion_tuning_wiggle(tuning, kinematics, wiggling, pose, parts, count);
    executor->parts_sent = 0;
    const double share = tuning->speed_percent / 100.0;
    for (Batch *part = parts; part < parts + executor->part_count; part++) {
        EACH_SEGMENT (segment, part) {
            segment->from_steps = from[segment->joint];
            from[segment->joint] = segment->target_steps;
            segment_set_ramp(segment, tuning->acceleration[segment->joint] * share * share);
        }
        batch_shift(part, executor->free_ns);
        executor->free_ns = batch_end_ns(part) + part->settle_ns;
    }
}

// Submits parts until the driver's queue is full, or none is left.
static bool fill_driver(Executor *executor, Error *error)
{
    Driver *driver = executor->driver;
    while (executor->parts_in_driver < 2) {
        if (executor->parts_sent == executor->part_count) {
            if (executor->sent == executor->count)
                return true;
            split_next_group(executor);
        }
        if (!driver->submit(driver, &executor->parts[executor->parts_sent], error))
            return stop_driver(executor, error);
        executor->parts_sent++;
        executor->ends_group[executor->parts_in_driver++] =
            executor->parts_sent == executor->part_count;
    }
    return true;
}

// Checks the plan from `pose` on, and puts it in place of the groups from index `first` on.
static bool queue_plan(Executor *executor, size_t first, Pose pose, const Plan *plan, Error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (!interlock_allow(executor->kinematics, &pose, &plan->groups[i], error))
            return false;
        group_apply(&plan->groups[i], &pose);
    }
    LoggedGroup *groups = memory_grow(executor->groups, &executor->capacity, first + plan->count,
                                      sizeof *groups, error);
    if (!groups)
        return false;
    for (size_t i = 0; i < plan->count; i++)
        groups[first + i] = (LoggedGroup){.group = plan->groups[i]};
    executor->groups = groups;
    executor->count = first + plan->count;
    executor->final_pose = pose;
    return fill_driver(executor, error);
}

bool executor_append(Executor *executor, const Plan *plan, Error *error)
{
    return queue_plan(executor, executor->count, executor->final_pose, plan, error);
}

bool executor_replace_unsent(Executor *executor, const Plan *plan, Error *error)
{
    return queue_plan(executor, executor->sent, executor->sent_pose, plan, error);
}

bool executor_wants_more(const Executor *executor)
{
    return executor_unfinished(executor) < 2;
}

size_t executor_unfinished(const Executor *executor)
{
    return executor->count - executor->done;
}

// Waits for every part of the oldest group, and logs its times. `report` is the last part's.
static bool wait_for_parts(Executor *executor, LoggedGroup *logged, DriverReport *report,
                           Error *error)
{
    for (bool is_first = true, is_last = false; !is_last; is_first = false) {
        if (!fill_driver(executor, error))
            return false;
        if (!executor->driver->wait(executor->driver, report, error))
            return false;
        is_last = executor->ends_group[0];
        executor->parts_in_driver--;
        memmove(executor->ends_group, executor->ends_group + 1,
                (size_t)executor->parts_in_driver * sizeof(bool));
        if (is_first)
            logged->start_ns = report->start_ns;
    }
    logged->end_ns = report->end_ns;
    return true;
}

static bool check_positions(const Executor *executor, const DriverReport *report, Error *error)
{
    EACH_JOINT (joint, executor->kinematics) {
        const int32_t expected =
            motion_tuning_steps(&executor->tuning, joint, executor->done_pose.at[joint]);
        if (report->steps[joint] != expected)
            return FAIL(error, ERROR_FAILED, "joint %d is at step %d instead of %d", joint,
                        report->steps[joint], expected);
    }
    return true;
}

bool executor_wait_one(Executor *executor, Error *error)
{
    if (executor->done == executor->count)
        return true;
    DriverReport report;
    LoggedGroup *logged = &executor->groups[executor->done];
    if (!wait_for_parts(executor, logged, &report, error))
        return stop_driver(executor, error);
    executor->done++;
    group_apply(&logged->group, &executor->done_pose);
    if (!check_positions(executor, &report, error))
        return stop_driver(executor, error);
    return fill_driver(executor, error);
}

bool executor_wait_all(Executor *executor, Error *error)
{
    while (executor->done < executor->count)
        if (!executor_wait_one(executor, error))
            return false;
    return true;
}

const LoggedGroup *executor_log(const Executor *executor, size_t *count)
{
    *count = executor->done;
    return executor->groups;
}

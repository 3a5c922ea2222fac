// One list holds the groups that are done, sent and waiting, in that order. A group may
// reach the driver in several parts.
#include "motion/executor.h"

#include "common/base/memory.h"
#include "motion/interlock.h"
#include "motion/mechanisms/mechanism.h"

#include <string.h>

struct Executor {
    const Kinematics *kinematics;
    MotionTuning tuning;
    Driver *driver;
    LoggedGroup *groups;
    size_t done, sent, count, capacity;
    // The parts of the group that was sent last.
    DriverGroup parts[TAKE_UP_PARTS + WIGGLE_PARTS + RELEASE_PARTS];
    int part_count, parts_sent;
    int in_driver;
    bool ends_group[DRIVER_QUEUE]; // for each part that the driver has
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

static bool halt(Executor *executor, const Error *error)
{
    executor->driver->stop(executor->driver, error->message);
    return false;
}

static void split_next(Executor *executor)
{
    const Group *group = &executor->groups[executor->sent++].group;
    const DriverGroup raw = motion_tuning_apply(&executor->tuning, group);
    int32_t from[JOINT_COUNT];
    unsigned grips = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int at = executor->sent_pose.at[joint];
        from[joint] = motion_tuning_steps(&executor->tuning, joint, at);
        grips |= joint_is_slide(joint) && (at || !kinematics_has_joint(executor->kinematics, joint))
                     ? 1U << joint_arm(joint)
                     : 0;
    }
    executor->part_count =
        motion_tuning_take_up(&executor->tuning, &raw, from, grips, executor->parts);
    executor->part_count = motion_tuning_release_later(
        executor->kinematics,
        handover_slides_awaiting_grip(executor->kinematics, &executor->sent_pose, group),
        executor->parts, executor->part_count);
    executor->parts_sent = 0;
    group_apply(group, &executor->sent_pose);
    executor->part_count = motion_tuning_wiggle(
        &executor->tuning, executor->kinematics, mechanism_wiggling_arms(executor->kinematics, group),
        &executor->sent_pose, executor->parts, executor->part_count);
}

static bool fill_driver(Executor *executor, Error *error)
{
    while (executor->in_driver < DRIVER_QUEUE &&
           (executor->parts_sent < executor->part_count || executor->sent < executor->count)) {
        if (executor->parts_sent == executor->part_count)
            split_next(executor);
        if (!executor->driver->submit(executor->driver, &executor->parts[executor->parts_sent],
                                      error))
            return halt(executor, error);
        executor->ends_group[executor->in_driver++] =
            ++executor->parts_sent == executor->part_count;
    }
    return true;
}

static bool place_plan(Executor *executor, size_t first, Pose pose, const Plan *plan, Error *error)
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
    return place_plan(executor, executor->count, executor->final_pose, plan, error);
}

bool executor_replace_unsent(Executor *executor, const Plan *plan, Error *error)
{
    return place_plan(executor, executor->sent, executor->sent_pose, plan, error);
}

Pose executor_sent_pose(const Executor *executor)
{
    return executor->sent_pose;
}

Pose executor_final_pose(const Executor *executor)
{
    return executor->final_pose;
}

size_t executor_unfinished(const Executor *executor)
{
    return executor->count - executor->done;
}

bool executor_wait_one(Executor *executor, Error *error)
{
    if (executor->done == executor->count)
        return true;
    DriverReport report;
    LoggedGroup *logged = &executor->groups[executor->done];
    for (bool first = true, last = false; !last; first = false) {
        if (!fill_driver(executor, error) ||
            !executor->driver->wait(executor->driver, &report, error))
            return halt(executor, error);
        last = executor->ends_group[0];
        memmove(executor->ends_group, executor->ends_group + 1,
                (size_t)--executor->in_driver * sizeof(bool));
        logged->start_ns = first ? report.start_ns : logged->start_ns;
    }
    logged->end_ns = report.end_ns;
    executor->done++;
    group_apply(&logged->group, &executor->done_pose);
    EACH_JOINT (joint, executor->kinematics) {
        const int32_t expected =
            motion_tuning_steps(&executor->tuning, joint, executor->done_pose.at[joint]);
        if (report.steps[joint] != expected) {
            error_record(error, ERROR_FAILED, "joint %d is at step %d instead of %d", joint,
                         report.steps[joint], expected);
            return halt(executor, error);
        }
    }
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

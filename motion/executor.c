// The executor's queue of groups. One array holds the groups that are done, sent and waiting, in
// that order.
#include "motion/executor.h"

#include "common/base/memory.h"
#include "motion/mechanisms/timing/overlap.h"
#include "motion/stops.h"
#include "motion/timeline/compile.h"
#include "motion/timeline/messages.h"

// A group that the timeline has, and that has not been waited for.
typedef struct {
    int batches;
    int64_t settled_ns; // as scheduled
} SentGroup;

struct Executor {
    const Rig *rig;
    int speed_percent;
    Timeline timeline;
    LoggedGroup *groups;
    size_t done, sent, count, capacity; // of groups; `sent` includes those that are done
    size_t in_messages; // the groups that a sketch has been sent, which may be more than `sent`
    SentGroup unfinished[DRIVER_QUEUE]; // by the group's index, as a ring
    int most_overlap_ms; // of any group so far
    Pose done_pose, sent_pose;
};

Executor *executor_new(const Rig *rig, Driver *driver, const Pose *pose, int speed_percent,
                       Error *error)
{
    Executor *executor = memory_new(1, sizeof *executor, error);
    if (!executor)
        return NULL;
    executor->rig = rig;
    executor->speed_percent = speed_percent;
    executor->done_pose = executor->sent_pose = *pose;
    int32_t steps[JOINT_COUNT];
    stops_of_pose(rig, pose, steps);
    timeline_init(&executor->timeline, rig, driver, steps);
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
    Driver *driver = executor->timeline.driver;
    driver->stop(driver, error->message);
    return false;
}

// Returns whether the next group must be sent now, if it overlaps the one before by so much.
static bool is_due(const Executor *executor, int overlap_ms)
{
    if (executor->done == executor->sent)
        return true;
    if (!timeline_has_room(&executor->timeline))
        return false;
    const int64_t start_ns = timeline_end_ns(&executor->timeline) -
                             compile_stretch_ns(overlap_ms, executor->speed_percent);
    const int64_t next_chance_ns = executor->unfinished[executor->done % DRIVER_QUEUE].settled_ns;
    return start_ns < next_chance_ns + EXECUTOR_LEAD_MS * NS_PER_MS;
}

// Gives the next group's message the waiting moves that go with it, or empties it if an earlier
// message had that group.
static void fill_message(Executor *executor, Batch *batch)
{
    if (executor->sent < executor->in_messages) {
        batch->message.count = 0;
        return;
    }
    size_t end = executor->sent + 1;
    while (end < executor->count && messages_join(&executor->rig->kinematics.sketch, batch,
                                                  executor->groups[end].group.actions[0].command))
        end++;
    executor->in_messages = end;
}

static bool send_next_group(Executor *executor, Error *error)
{
    const Group *group = &executor->groups[executor->sent].group;
    BatchList list;
    if (!compile_group(executor->rig, &executor->sent_pose, group, executor->speed_percent, &list,
                       error))
        return false;
    fill_message(executor, list.batches);
    if (!timeline_send(&executor->timeline, &list,
                       compile_stretch_ns(group->overlap_ms, executor->speed_percent), error))
        return false;
    executor->unfinished[executor->sent++ % DRIVER_QUEUE] =
        (SentGroup){.batches = list.count, .settled_ns = timeline_end_ns(&executor->timeline)};
    group_apply(group, &executor->sent_pose);
    if (group->overlap_ms > executor->most_overlap_ms)
        executor->most_overlap_ms = group->overlap_ms;
    return true;
}

static bool send_due_groups(Executor *executor, Error *error)
{
    while (executor->sent < executor->count &&
           is_due(executor, executor->groups[executor->sent].group.overlap_ms))
        if (!send_next_group(executor, error))
            return stop_driver(executor, error);
    return true;
}

// Copies the plan to `added`, joined to the groups before index `first`. It tries each group out,
// so that a plan with a bad one moves nothing.
static bool join_plan(const Executor *executor, size_t first, const Plan *plan, LoggedGroup *added,
                      Error *error)
{
    Interlock trial = executor->timeline.interlock;
    Pose pose = executor->sent_pose;
    for (size_t i = executor->sent; i < first; i++) {
        const Group *waiting = &executor->groups[i].group;
        if (!compile_and_admit(&trial, &pose, waiting, executor->speed_percent, error))
            return false;
        group_apply(waiting, &pose);
    }
    const Group *before = first > executor->done ? &executor->groups[first - 1].group : NULL;
    for (size_t i = 0; i < plan->count; i++) {
        added[i] = (LoggedGroup){.group = plan->groups[i]};
        Group *group = &added[i].group;
        if (!compile_check_group(&executor->rig->kinematics, &pose, group, error))
            return false;
        overlap_join(&executor->rig->kinematics, before, group);
        if (!compile_and_admit(&trial, &pose, group, executor->speed_percent, error))
            return false;
        group_apply(group, &pose);
        before = group;
    }
    return true;
}

// Puts the plan in place of the groups from index `first` on.
static bool queue_plan(Executor *executor, size_t first, const Plan *plan, Error *error)
{
    LoggedGroup *groups = memory_grow(executor->groups, &executor->capacity,
                                      executor->count + plan->count, sizeof *groups, error);
    if (!groups)
        return false;
    executor->groups = groups;
    const size_t spare = executor->count; // past the groups that a refusal must leave as they are
    if (!join_plan(executor, first, plan, &groups[spare], error))
        return false;
    for (size_t i = 0; i < plan->count; i++)
        groups[first + i] = groups[spare + i];
    executor->count = first + plan->count;
    return send_due_groups(executor, error);
}

bool executor_append(Executor *executor, const Plan *plan, Error *error)
{
    return queue_plan(executor, executor->count, plan, error);
}

bool executor_replace_unsent(Executor *executor, const Plan *plan, Error *error)
{
    return queue_plan(
        executor, executor->in_messages > executor->sent ? executor->in_messages : executor->sent,
        plan, error);
}

bool executor_wants_more(const Executor *executor)
{
    return executor->sent == executor->count && is_due(executor, executor->most_overlap_ms);
}

size_t executor_unfinished(const Executor *executor)
{
    return executor->count - executor->done;
}

// Waits for every batch of the oldest group, and logs its times. `report` is the last batch's.
static bool wait_for_batches(Executor *executor, DriverReport *report, Error *error)
{
    LoggedGroup *logged = &executor->groups[executor->done];
    const int batches = executor->unfinished[executor->done % DRIVER_QUEUE].batches;
    for (int i = 0; i < batches; i++) {
        if (!timeline_wait_one(&executor->timeline, report, error))
            return false;
        if (i == 0)
            logged->start_ns = report->start_ns;
    }
    logged->end_ns = report->end_ns;
    return true;
}

static bool check_positions(const Executor *executor, const DriverReport *report, Error *error)
{
    EACH_JOINT (joint, &executor->rig->kinematics) {
        const int32_t expected = stops_steps(executor->rig, joint, executor->done_pose.at[joint]);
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
    if (!send_due_groups(executor, error))
        return false;
    DriverReport report = {0};
    if (!wait_for_batches(executor, &report, error))
        return stop_driver(executor, error);
    group_apply(&executor->groups[executor->done++].group, &executor->done_pose);
    if (!check_positions(executor, &report, error))
        return stop_driver(executor, error);
    return send_due_groups(executor, error);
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

const Timeline *executor_timeline(const Executor *executor)
{
    return &executor->timeline;
}

// Moves the joints at a steady speed, a quarter of a millisecond at a time.
#include "twin/motors.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static const int64_t TICK_NS = NS_PER_MS / 4;

static bool has_fault(const Motors *motors, Error *error)
{
    if (motors->fault.kind != ERROR_NONE && error)
        *error = motors->fault;
    return motors->fault.kind != ERROR_NONE;
}

static void move_joints(Motors *motors, const QueuedGroup *running)
{
    double joint[JOINT_COUNT];
    memcpy(joint, motors->mechanics.joint, sizeof joint);
    for (const DriverMove *move = running->group.moves;
         move < running->group.moves + running->group.count; move++) {
        const int64_t elapsed_ns = motors->played_ns - running->report.start_ns - move->delay_ns;
        const double part = elapsed_ns >= move->duration_ns
                                ? 1
                                : fmax(0, (double)elapsed_ns) / fmax(1, (double)move->duration_ns);
        const double from = motors->steps[move->joint];
        joint[move->joint] =
            (from + part * (move->target_steps - from)) / motors->rig->steps_per_unit[move->joint];
    }
    if (!mechanics_move(&motors->mechanics, joint, &motors->fault))
        pthread_cond_broadcast(&motors->halted);
}

static void play_until(Motors *motors, int64_t time_ns)
{
    while (!has_fault(motors, NULL) && motors->ended < motors->queued &&
           motors->played_ns < time_ns) {
        QueuedGroup *running = &motors->queue[motors->ended];
        // Ticks count from the group's start, so that they hit every whole millisecond of it.
        const int64_t elapsed_ns = motors->played_ns - running->report.start_ns;
        int64_t next_ns =
            running->report.start_ns + (elapsed_ns < 0 ? 0 : (elapsed_ns / TICK_NS + 1) * TICK_NS);
        next_ns = next_ns < running->report.end_ns ? next_ns : running->report.end_ns;
        motors->played_ns = next_ns < time_ns ? next_ns : time_ns;
        move_joints(motors, running);
        if (motors->played_ns < running->report.end_ns)
            continue;
        for (int i = 0; i < running->group.count; i++)
            motors->steps[running->group.moves[i].joint] = running->group.moves[i].target_steps;
        memcpy(running->report.steps, motors->steps, sizeof motors->steps);
        motors->ended++;
    }
    motors->played_ns = time_ns > motors->played_ns ? time_ns : motors->played_ns;
}

static bool submit(Driver *driver, const DriverGroup *group, Error *error)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    play_until(motors, clock_now_ns(motors->clock));
    const bool ok =
        !has_fault(motors, error) &&
        (motors->queued < DRIVER_QUEUE || FAIL(error, ERROR_FAILED, "the driver's queue is full"));
    if (ok) {
        const int64_t start_ns =
            motors->free_ns > motors->played_ns ? motors->free_ns : motors->played_ns;
        int64_t end_ns = start_ns + 1;
        for (const DriverMove *move = group->moves; move < group->moves + group->count; move++)
            if (start_ns + move->delay_ns + move->duration_ns > end_ns)
                end_ns = start_ns + move->delay_ns + move->duration_ns;
        motors->queue[motors->queued++] = (QueuedGroup){*group, {start_ns, end_ns, {0}}};
        motors->free_ns = end_ns + group->settle_ns;
    }
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static void sleep_until(Motors *motors, int64_t time_ns)
{
    const struct timespec until = clock_to_timespec(time_ns);
    if (motors->clock->is_virtual)
        clock_wait_until(motors->clock, time_ns);
    else
        while (!has_fault(motors, NULL) &&
               pthread_cond_clockwait(&motors->halted, &motors->lock, CLOCK_MONOTONIC, &until) !=
                   ETIMEDOUT) {
        }
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    if (motors->queued && !has_fault(motors, NULL)) {
        sleep_until(motors, motors->queue[0].report.end_ns + motors->queue[0].group.settle_ns);
        play_until(motors, clock_now_ns(motors->clock));
    }
    const bool ok = !has_fault(motors, error) &&
                    (motors->queued || FAIL(error, ERROR_FAILED, "there is no motion to wait for"));
    if (ok) {
        *report = motors->queue[0].report;
        memmove(motors->queue, motors->queue + 1, (size_t)--motors->queued * sizeof *motors->queue);
        motors->ended--;
    }
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static void stop(Driver *driver, const char *reason)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    play_until(motors, clock_now_ns(motors->clock));
    if (!has_fault(motors, NULL))
        error_record(&motors->fault, ERROR_FAILED, "stopped: %s", reason);
    pthread_cond_broadcast(&motors->halted);
    pthread_mutex_unlock(&motors->lock);
}

void motors_init(Motors *motors, const Rig *rig, Clock *clock, const Cube *cube)
{
    *motors = (Motors){.driver = {submit, wait, stop},
                       .rig = rig,
                       .clock = clock,
                       .mechanics = mechanics_loaded_with(cube, rig->start_depth),
                       .played_ns = clock_now_ns(clock)};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        motors->steps[joint_of_slide(arm)] =
            rig->start_depth * rig->steps_per_unit[joint_of_slide(arm)];
    pthread_mutex_init(&motors->lock, NULL);
    pthread_cond_init(&motors->halted, NULL);
}

void motors_release(Motors *motors)
{
    pthread_cond_destroy(&motors->halted);
    pthread_mutex_destroy(&motors->lock);
}

Mechanics motors_state_at(Motors *motors, int64_t time_ns)
{
    pthread_mutex_lock(&motors->lock);
    play_until(motors, time_ns);
    const Mechanics mechanics = motors->mechanics;
    pthread_mutex_unlock(&motors->lock);
    return mechanics;
}

int64_t motors_played_ns(Motors *motors)
{
    pthread_mutex_lock(&motors->lock);
    const int64_t played_ns = motors->played_ns;
    pthread_mutex_unlock(&motors->lock);
    return played_ns;
}

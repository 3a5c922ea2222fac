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
    motors->mechanics.in_hand |= running->group.hand_holds;
    if (!mechanics_move(&motors->mechanics, joint, &motors->fault)) {
        motors->is_harmed = true;
        pthread_cond_broadcast(&motors->halted);
    }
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

// A motor comes to rest on a whole step. Ties go to the even one, which keeps two arms that turn
// together in step.
static void freeze(Motors *motors)
{
    double joint[JOINT_COUNT];
    for (int i = 0; i < JOINT_COUNT; i++) {
        const int unit = motors->rig->steps_per_unit[i];
        motors->steps[i] =
            (int32_t)nearbyint(round(motors->mechanics.joint[i] * unit * 1024) / 1024);
        joint[i] = (double)motors->steps[i] / unit;
    }
    Error ignored;
    motors->is_harmed = !mechanics_move(&motors->mechanics, joint, &ignored);
}

static void stop(Driver *driver, const char *reason)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    play_until(motors, clock_now_ns(motors->clock));
    if (!has_fault(motors, NULL)) {
        freeze(motors);
        error_record(&motors->fault, ERROR_FAILED, "stopped: %s", reason);
    }
    pthread_cond_broadcast(&motors->halted);
    pthread_mutex_unlock(&motors->lock);
}

static void clear_stop(Driver *driver)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    motors->fault = (Error){0};
    motors->queued = motors->ended = 0;
    motors->free_ns = 0;
    pthread_mutex_unlock(&motors->lock);
}

// With the arms open, the twin's keeper picks the cube up, squares it and holds it in place.
static bool place(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    const bool ok = !has_fault(motors, error);
    bool is_open = true;
    for (int joint = 0; ok && joint < JOINT_COUNT; joint++) {
        motors->steps[joint] = steps[joint];
        motors->mechanics.joint[joint] = (double)steps[joint] / motors->rig->steps_per_unit[joint];
        is_open &= !joint_is_slide(joint) || steps[joint] == 0;
    }
    if (ok && is_open) {
        memset(motors->mechanics.off_square, 0, sizeof motors->mechanics.off_square);
        motors->mechanics.in_hand = true;
        motors->is_harmed = false;
    }
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static bool positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    sleep_until(motors, motors->free_ns);
    play_until(motors, clock_now_ns(motors->clock));
    memcpy(steps, motors->steps, sizeof motors->steps);
    const bool trusted = !motors->is_harmed;
    pthread_mutex_unlock(&motors->lock);
    return trusted;
}

static bool pause_for(Driver *driver, int ms, Error *error)
{
    Motors *motors = (Motors *)driver;
    pthread_mutex_lock(&motors->lock);
    if (ms)
        sleep_until(motors, clock_now_ns(motors->clock) + ms * NS_PER_MS);
    play_until(motors, clock_now_ns(motors->clock));
    const bool ok = !has_fault(motors, error);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

// The twin has no button, no lamps and no thread.
static Button start_button(Driver *driver)
{
    (void)driver;
    return BUTTON_ABSENT;
}

static void show(Driver *driver, unsigned signals)
{
    (void)driver, (void)signals;
}

static bool is_alive(Driver *driver)
{
    (void)driver;
    return true;
}

void motors_load(Motors *motors, const Cube *cube)
{
    pthread_mutex_lock(&motors->lock);
    motors->mechanics.cubelets = cubelets_painted_as(cube);
    pthread_mutex_unlock(&motors->lock);
}

void motors_init(Motors *motors, const Rig *rig, Clock *clock, const Cube *cube)
{
    *motors = (Motors){.driver = {submit, wait, stop, clear_stop, place, positions, pause_for,
                                  start_button, show, is_alive},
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

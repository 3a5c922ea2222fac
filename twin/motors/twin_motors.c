// The twin's side of the driver interface.
#include "twin/motors/twin_motors.h"

#include "twin/motors/playback.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static bool submit(Driver *driver, const DriverGroup *group, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    playing_until(motors, clock_now_ns(motors->clock));
    const bool ok =
        !playing_has_fault(motors, error) &&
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

static void sleep_until(TwinMotors *motors, int64_t time_ns)
{
    const struct timespec until = clock_to_timespec(time_ns);
    if (motors->clock->is_virtual)
        clock_wait_until(motors->clock, time_ns);
    else
        while (!playing_has_fault(motors, NULL) &&
               pthread_cond_clockwait(&motors->halted, &motors->lock, CLOCK_MONOTONIC, &until) !=
                   ETIMEDOUT) {
        }
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    if (motors->queued && !playing_has_fault(motors, NULL)) {
        sleep_until(motors, motors->queue[0].report.end_ns + motors->queue[0].group.settle_ns);
        playing_until(motors, clock_now_ns(motors->clock));
    }
    const bool ok = !playing_has_fault(motors, error) &&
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
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    playing_until(motors, clock_now_ns(motors->clock));
    if (!playing_has_fault(motors, NULL)) {
        playing_freeze(motors);
        error_record(&motors->fault, ERROR_FAILED, "stopped: %s", reason);
    }
    pthread_cond_broadcast(&motors->halted);
    pthread_mutex_unlock(&motors->lock);
}

static void clear_stop(Driver *driver)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    motors->fault = (Error){0};
    motors->queued = motors->ended = 0;
    motors->free_ns = 0;
    pthread_mutex_unlock(&motors->lock);
}

// With the arms open, the twin's keeper has picked the cube up, and zeroed what has no sensor.
static bool place(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    playing_until(motors, clock_now_ns(motors->clock));
    const bool ok = !playing_has_fault(motors, error);
    bool is_open = true;
    double at[JOINT_COUNT];
    for (int joint = 0; ok && joint < JOINT_COUNT; joint++) {
        motors->steps[joint] = steps[joint];
        at[joint] = (double)steps[joint] / motors->rig->twin.steps_per_unit[joint];
        is_open &=
            !joint_is_slide(joint) || steps[joint] == motors->rig->wiring.motors[joint].depth[0];
    }
    if (ok && motors->gearing)
        gearing_place(motors->gearing, steps, is_open && motors->is_harmed);
    else if (ok)
        mechanics_set_positions(&motors->mechanics, at);
    if (ok && is_open) {
        motors->hand_holds = true;
        motors->is_harmed = false;
        playing_rest(motors);
    }
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static bool positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    sleep_until(motors, motors->free_ns);
    playing_until(motors, clock_now_ns(motors->clock));
    memcpy(steps, motors->steps, sizeof motors->steps);
    const bool trusted = !motors->is_harmed;
    pthread_mutex_unlock(&motors->lock);
    return trusted;
}

static bool pause_for(Driver *driver, int ms, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    if (ms)
        sleep_until(motors, clock_now_ns(motors->clock) + ms * NS_PER_MS);
    playing_until(motors, clock_now_ns(motors->clock));
    const bool ok = !playing_has_fault(motors, error);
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

void motors_load(TwinMotors *motors, const Cube *cube)
{
    pthread_mutex_lock(&motors->lock);
    motors->mechanics.cubelets = cubelets_from_cube(cube);
    motors->mechanics.is_away = false;
    motors->mechanics.slip_hundredths = 0;
    pthread_mutex_unlock(&motors->lock);
}

void motors_init(TwinMotors *motors, const Rig *rig, Clock *clock, const Cube *cube)
{
    *motors = (TwinMotors){.driver = {submit, wait, stop, clear_stop, place, positions, pause_for,
                                  start_button, show, is_alive},
                       .rig = rig,
                       .clock = clock,
                       .mechanics = mechanics_from_cube(rig, cube),
                       .played_ns = clock_now_ns(clock)};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        motors->steps[joint_of_slide(arm)] =
            rig->kinematics.arms[arm].start_depth * rig->twin.steps_per_unit[joint_of_slide(arm)];
    pthread_mutex_init(&motors->lock, NULL);
    pthread_cond_init(&motors->halted, NULL);
}

void motors_use_gearing(TwinMotors *motors, Gearing *gearing)
{
    motors->gearing = gearing;
    motors->hand_holds = motors->is_harmed = true;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->steps[joint] = (int32_t)gearing->gears[joint].told;
    playing_rest(motors);
}

void motors_release(TwinMotors *motors)
{
    pthread_cond_destroy(&motors->halted);
    pthread_mutex_destroy(&motors->lock);
}

Mechanics motors_state_at(TwinMotors *motors, int64_t time_ns)
{
    pthread_mutex_lock(&motors->lock);
    playing_until(motors, time_ns);
    const Mechanics mechanics = motors->mechanics;
    pthread_mutex_unlock(&motors->lock);
    return mechanics;
}

int64_t motors_played_ns(TwinMotors *motors)
{
    pthread_mutex_lock(&motors->lock);
    const int64_t played_ns = motors->played_ns;
    pthread_mutex_unlock(&motors->lock);
    return played_ns;
}

int64_t motors_moved_ns(TwinMotors *motors)
{
    pthread_mutex_lock(&motors->lock);
    const int64_t moved_ns = motors->moved_ns;
    pthread_mutex_unlock(&motors->lock);
    return moved_ns;
}

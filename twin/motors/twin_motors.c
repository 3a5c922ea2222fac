// The twin's motors: the calls of the Driver interface, which motion/drivers/driver.h describes.
//
// A function whose name ends in _locked needs the motors' lock.
#include "twin/motors/twin_motors.h"

#include "twin/motors/playback.h"

#include <errno.h>
#include <string.h>

static void play_until_now_locked(TwinMotors *motors)
{
    playback_advance(motors, clock_now_ns(motors->clock));
}

// On the real clock, a stop or a fault ends the sleep early.
static void sleep_until_locked(TwinMotors *motors, int64_t time_ns)
{
    if (motors->clock->is_virtual) {
        clock_wait_until(motors->clock, time_ns);
        return;
    }
    const struct timespec until = clock_to_timespec(time_ns);
    while (!playback_has_fault(motors, NULL))
        if (pthread_cond_clockwait(&motors->halted, &motors->lock, CLOCK_MONOTONIC, &until) ==
            ETIMEDOUT)
            return;
}

static int64_t later_of(int64_t one_ns, int64_t other_ns)
{
    return one_ns > other_ns ? one_ns : other_ns;
}

static bool submit_locked(TwinMotors *motors, const Batch *group, Error *error)
{
    play_until_now_locked(motors);
    if (playback_has_fault(motors, error))
        return false;
    if (motors->queued_count >= DRIVER_QUEUE)
        return FAIL(error, ERROR_FAILED, "the driver's queue is full");
    const int64_t start_ns = later_of(motors->settled_ns, motors->played_ns);
    // Even an empty group takes a nanosecond, so that the playback gets to end it.
    const int64_t end_ns = later_of(start_ns + batch_motion_ns(group), start_ns + 1);
    motors->queue[motors->queued_count++] =
        (QueuedGroup){.group = *group, .report = {.start_ns = start_ns, .end_ns = end_ns}};
    motors->settled_ns = end_ns + group->settle_ns;
    return true;
}

static bool submit(Driver *driver, const Batch *group, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    const bool ok = submit_locked(motors, group, error);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static bool wait_locked(TwinMotors *motors, DriverReport *report, Error *error)
{
    const QueuedGroup *oldest = &motors->queue[0];
    if (playback_has_fault(motors, error))
        return false;
    if (motors->queued_count > 0) {
        sleep_until_locked(motors, oldest->report.end_ns + oldest->group.settle_ns);
        play_until_now_locked(motors);
    }
    // The sleep lets go of the lock, so another thread may have stopped the motors or emptied the
    // queue.
    if (playback_has_fault(motors, error))
        return false;
    if (motors->queued_count == 0)
        return FAIL(error, ERROR_FAILED, "there is no motion to wait for");
    *report = oldest->report;
    motors->queued_count--;
    motors->ended_count--;
    memmove(motors->queue, motors->queue + 1, (size_t)motors->queued_count * sizeof *motors->queue);
    return true;
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    const bool ok = wait_locked(motors, report, error);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static void stop(Driver *driver, const char *reason)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    play_until_now_locked(motors);
    if (!playback_has_fault(motors, NULL)) {
        playback_halt(motors);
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
    motors->queued_count = motors->ended_count = 0;
    motors->settled_ns = 0;
    pthread_mutex_unlock(&motors->lock);
}

static bool are_arms_open(const Wiring *wiring, const int32_t steps[JOINT_COUNT])
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (steps[joint_of_slide(arm)] != wiring->motors[joint_of_slide(arm)].depth[0])
            return false;
    return true;
}

// Positions with the arms open mean that a person has picked the cube up. If the positions were
// lost, that person has also zeroed the joints that homing cannot find.
static bool set_positions_locked(TwinMotors *motors, const int32_t steps[JOINT_COUNT], Error *error)
{
    play_until_now_locked(motors);
    if (playback_has_fault(motors, error))
        return false;
    memcpy(motors->steps, steps, sizeof motors->steps);
    const bool is_open = are_arms_open(&motors->rig->wiring, steps);
    if (motors->drivetrain) {
        drivetrain_set_positions(motors->drivetrain, steps, is_open && motors->positions_lost);
    } else {
        double joint[JOINT_COUNT];
        for (int i = 0; i < JOINT_COUNT; i++)
            joint[i] = kinematics_position_at(&motors->rig->kinematics, i, steps[i]);
        mechanics_set_positions(&motors->mechanics, joint);
    }
    if (is_open) {
        motors->hand_holds = true;
        motors->positions_lost = false;
        playback_apply_steps(motors);
    }
    return true;
}

static bool set_positions(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    const bool ok = set_positions_locked(motors, steps, error);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static bool get_positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    sleep_until_locked(motors, motors->settled_ns);
    play_until_now_locked(motors);
    memcpy(steps, motors->steps, sizeof motors->steps);
    const bool are_trusted = !motors->positions_lost;
    pthread_mutex_unlock(&motors->lock);
    return are_trusted;
}

static bool pause_for(Driver *driver, int ms, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    if (ms)
        sleep_until_locked(motors, clock_now_ns(motors->clock) + ms * NS_PER_MS);
    play_until_now_locked(motors);
    const bool ok = !playback_has_fault(motors, error);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

// The twin has no start button.
static Button start_button(Driver *driver)
{
    (void)driver;
    return BUTTON_ABSENT;
}

// The twin has no lamps.
static void set_signals(Driver *driver, unsigned signals)
{
    (void)driver, (void)signals;
}

// The twin has no thread that could hang.
static bool is_alive(Driver *driver)
{
    (void)driver;
    return true;
}

void twin_motors_init(TwinMotors *motors, const Rig *rig, Clock *clock, const Cube *cube)
{
    *motors = (TwinMotors){
        .driver = {.submit = submit,
                   .wait = wait,
                   .stop = stop,
                   .clear_stop = clear_stop,
                   .set_positions = set_positions,
                   .get_positions = get_positions,
                   .pause = pause_for,
                   .start_button = start_button,
                   .set_signals = set_signals,
                   .is_alive = is_alive,
                   .clock = clock},
        .rig = rig,
        .clock = clock,
        .mechanics = mechanics_from_cube(rig, cube),
        .played_ns = clock_now_ns(clock),
    };
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        motors->steps[joint_of_slide(arm)] = rig->kinematics.profiles[joint_of_slide(arm)]
                                                 .stops[rig->kinematics.arms[arm].start_depth];
    pthread_mutex_init(&motors->lock, NULL);
    pthread_cond_init(&motors->halted, NULL);
}

void twin_motors_use_drivetrain(TwinMotors *motors, Drivetrain *drivetrain)
{
    motors->drivetrain = drivetrain;
    motors->hand_holds = true;
    motors->positions_lost = true;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->steps[joint] = (int32_t)drivetrain->drives[joint].commanded_steps;
    playback_apply_steps(motors);
}

void twin_motors_release(TwinMotors *motors)
{
    pthread_cond_destroy(&motors->halted);
    pthread_mutex_destroy(&motors->lock);
}

void twin_motors_load_cube(TwinMotors *motors, const Cube *cube)
{
    pthread_mutex_lock(&motors->lock);
    motors->mechanics.cubelets = cubelets_from_cube(cube);
    motors->mechanics.is_out_of_view = false;
    motors->mechanics.slip_hundredths = 0;
    pthread_mutex_unlock(&motors->lock);
}

void twin_motors_take_cube_out(TwinMotors *motors)
{
    pthread_mutex_lock(&motors->lock);
    motors->hand_holds = true;
    motors->mechanics.in_hand = true;
    motors->mechanics.is_out_of_view = true;
    pthread_mutex_unlock(&motors->lock);
}

Mechanics twin_motors_mechanics_at(TwinMotors *motors, int64_t time_ns)
{
    pthread_mutex_lock(&motors->lock);
    playback_advance(motors, time_ns);
    const Mechanics mechanics = motors->mechanics;
    pthread_mutex_unlock(&motors->lock);
    return mechanics;
}

int64_t twin_motors_played_ns(TwinMotors *motors)
{
    pthread_mutex_lock(&motors->lock);
    const int64_t played_ns = motors->played_ns;
    pthread_mutex_unlock(&motors->lock);
    return played_ns;
}

int64_t twin_motors_moved_ns(TwinMotors *motors)
{
    pthread_mutex_lock(&motors->lock);
    const int64_t moved_ns = motors->moved_ns;
    pthread_mutex_unlock(&motors->lock);
    return moved_ns;
}

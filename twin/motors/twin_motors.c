// The twin's motors: the calls of the Driver interface, which motion/drivers/driver.h describes.
//
// A function whose name ends in _locked needs the motors' lock.
#include "twin/motors/twin_motors.h"

#include "twin/motors/playback.h"
#include "twin/motors/shafts.h"

#include <errno.h>
#include <string.h>

static void play_until_now_locked(TwinMotors *motors)
{
    playback_advance(motors, clock_now_ns(motors->clock));
}

// On the real clock, a stop or a fault ends the sleep early. Returns whether the time has come.
static bool nap_until_locked(TwinMotors *motors, int64_t time_ns)
{
    if (motors->clock->is_virtual) {
        clock_wait_until(motors->clock, time_ns);
        return true;
    }
    const struct timespec until = clock_to_timespec(time_ns);
    return pthread_cond_clockwait(&motors->halted, &motors->lock, CLOCK_MONOTONIC, &until) ==
           ETIMEDOUT;
}

// Sleeps until the time, unless the motors have stopped or failed, or do so meanwhile.
static void sleep_until_locked(TwinMotors *motors, int64_t time_ns)
{
    while (!playback_has_fault(motors, NULL))
        if (nap_until_locked(motors, time_ns))
            return;
}

// Waits for the motors to brake, and for the steppers to stop swinging or coasting.
static void wait_for_rest_locked(TwinMotors *motors)
{
    play_until_now_locked(motors);
    while (playback_is_moving(motors)) {
        nap_until_locked(motors, motors->played_ns + NS_PER_MS);
        play_until_now_locked(motors);
    }
}

static int64_t later_of(int64_t one_ns, int64_t other_ns)
{
    return one_ns > other_ns ? one_ns : other_ns;
}

// Returns when every batch in the queue will have ended and settled, or 0 if there is none.
static int64_t settled_ns(const TwinMotors *motors)
{
    int64_t last_ns = 0;
    for (const TwinBatch *queued = motors->queue; queued < motors->queue + motors->queued_count;
         queued++)
        last_ns = later_of(last_ns, queued->report.end_ns + queued->batch.settle_ns);
    return last_ns;
}

// Returns whether a segment would start before an earlier one of its joint has ended.
static bool finds_joint_busy(const TwinMotors *motors, const Segment *segment)
{
    for (const TwinBatch *queued = motors->queue; queued < motors->queue + motors->queued_count;
         queued++)
        EACH_SEGMENT (earlier, &queued->batch)
            if (earlier->joint == segment->joint && segment_end_ns(earlier) > segment->start_ns)
                return true;
    return false;
}

static bool queue_batch(TwinMotors *motors, const Batch *batch, Error *error)
{
    const int64_t late_ns = batch->count ? motors->played_ns - batch_start_ns(batch) : 0;
    const int64_t delay_ns = later_of(late_ns, motors->queued_count ? motors->delay_ns : 0);
    TwinBatch queued = {.batch = *batch};
    batch_shift(&queued.batch, delay_ns);
    EACH_SEGMENT (segment, &queued.batch) {
        if (finds_joint_busy(motors, segment))
            return FAIL(error, ERROR_FAILED, "%s would make two moves at once",
                        joint_name(segment->joint).text);
        segment->duration_ns = later_of(segment->duration_ns, 1); // so that a tick gets to end it
        queued.waiting_joints |= 1U << segment->joint;
    }
    queued.report.start_ns = later_of(motors->played_ns, batch_start_ns(&queued.batch));
    queued.report.end_ns = later_of(motors->played_ns, batch_end_ns(&queued.batch));
    if (queued.report.start_ns < motors->next_start_ns)
        motors->next_start_ns = queued.report.start_ns;
    motors->delay_ns = delay_ns;
    motors->queue[motors->queued_count++] = queued;
    return true;
}

static bool submit_locked(TwinMotors *motors, const Batch *batch, Error *error)
{
    play_until_now_locked(motors);
    if (playback_has_fault(motors, error))
        return false;
    if (motors->is_stuck)
        return FAIL(error, ERROR_FAILED, "the motors' positions have not been set since a fault");
    if (motors->queued_count >= DRIVER_QUEUE)
        return FAIL(error, ERROR_FAILED, "the driver's queue is full");
    return queue_batch(motors, batch, error);
}

static bool submit(Driver *driver, const Batch *batch, Error *error)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    const bool ok = submit_locked(motors, batch, error);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

static bool wait_locked(TwinMotors *motors, DriverReport *report, Error *error)
{
    const TwinBatch *oldest = &motors->queue[0];
    if (playback_has_fault(motors, error))
        return false;
    if (motors->queued_count > 0) {
        sleep_until_locked(motors, oldest->report.end_ns + oldest->batch.settle_ns);
        play_until_now_locked(motors);
    }
    // The sleep lets go of the lock, so another thread may have stopped the motors or emptied the
    // queue.
    if (playback_has_fault(motors, error))
        return false;
    if (motors->queued_count == 0)
        return FAIL(error, ERROR_FAILED, "there is no motion to wait for");
    EACH_SEGMENT (segment, &oldest->batch)
        motors->reported_steps[segment->joint] = segment->target_steps;
    *report = oldest->report;
    memcpy(report->steps, motors->reported_steps, sizeof report->steps);
    motors->queued_count--;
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
        error_record(&motors->fault, ERROR_FAILED, "stopped: %s", reason);
        playback_brake(motors);
    }
    pthread_cond_broadcast(&motors->halted);
    pthread_mutex_unlock(&motors->lock);
}

static void clear_stop(Driver *driver)
{
    TwinMotors *motors = (TwinMotors *)driver;
    pthread_mutex_lock(&motors->lock);
    if (playback_has_fault(motors, NULL))
        wait_for_rest_locked(motors);
    playback_halt(motors);
    motors->fault = (Error){0};
    motors->queued_count = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->reported_steps[joint] = (int32_t)motors->steps[joint];
    pthread_mutex_unlock(&motors->lock);
}

static bool is_open_and_square(const Rig *rig, const int32_t steps[JOINT_COUNT])
{
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        if (joint_is_slide(joint) ? steps[joint] != motor->depth[0]
                                  : steps[joint] % (motor->steps_per_turn / 4) != 0)
            return false;
    }
    return true;
}

// Positions with the arms open and square mean that a person has picked the cube up. If the
// positions were lost, that person has also zeroed the joints that homing cannot find.
static bool set_positions_locked(TwinMotors *motors, const int32_t steps[JOINT_COUNT], Error *error)
{
    play_until_now_locked(motors);
    if (playback_has_fault(motors, error))
        return false;
    if (motors->moving_joints)
        return FAIL(error, ERROR_FAILED, "the motors' positions cannot be set while they move");
    const bool is_open = is_open_and_square(motors->rig, steps);
    shafts_set_positions(motors, steps, is_open);
    motors->is_stuck = false;
    if (is_open) {
        motors->hand_holds = true;
        motors->positions_lost = false;
        playback_move_mechanics(motors);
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
    sleep_until_locked(motors, settled_ns(motors));
    wait_for_rest_locked(motors);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = (int32_t)motors->steps[joint];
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

void twin_motors_init(TwinMotors *motors, const Rig *rig, Clock *clock, const Cube *cube,
                      TwinLimits limits)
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
        .next_start_ns = INT64_MAX,
    };
    motors->mechanics.settings = &rig->twin;
    motors->mechanics.bands = dead_bands_from_limits(rig, limits);
    int32_t steps[JOINT_COUNT] = {0};
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        motors->steppers[joint] = stepper_from_motor(motor, STEPPER_MARGIN, STEPPER_MARGIN);
        if (joint_is_slide(joint))
            steps[joint] = motor->depth[rig->kinematics.arms[joint_arm(joint)].start_depth];
    }
    shafts_set_positions(motors, steps, true);
    pthread_mutex_init(&motors->lock, NULL);
    pthread_cond_init(&motors->halted, NULL);
}

void twin_motors_use_drivetrain(TwinMotors *motors, Drivetrain *drivetrain)
{
    motors->drivetrain = drivetrain;
    motors->hand_holds = true;
    motors->positions_lost = true;
    int32_t steps[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        motors->steppers[joint] = drivetrain->drives[joint].motor;
        steps[joint] = (int32_t)drivetrain->drives[joint].commanded_steps;
    }
    shafts_set_positions(motors, steps, false);
    playback_move_mechanics(motors);
}

void twin_motors_cut_power(TwinMotors *motors)
{
    pthread_mutex_lock(&motors->lock);
    play_until_now_locked(motors);
    if (!playback_has_fault(motors, NULL))
        error_record(&motors->fault, ERROR_FAILED, "stopped: the emergency stop");
    playback_halt(motors);
    if (!motors->is_stuck)
        shafts_cut_power(motors);
    motors->positions_lost = true;
    pthread_cond_broadcast(&motors->halted);
    pthread_mutex_unlock(&motors->lock);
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

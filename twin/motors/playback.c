// The playback of the twin's queued motion.
//
// It is a simulation in short steps of time, the ticks. A tick also ends wherever a segment starts
// or ends. The mechanics check every tick's positions for a drop or a jam.
#include "twin/motors/playback.h"

#include "twin/motors/shafts.h"

#include <math.h>

static const int64_t TICK_NS = NS_PER_MS / 4;

bool playback_has_fault(const TwinMotors *motors, Error *error)
{
    if (motors->fault.kind == ERROR_NONE)
        return false;
    if (error)
        *error = motors->fault;
    return true;
}

bool playback_is_moving(const TwinMotors *motors)
{
    return motors->moving_joints || motors->swinging_joints;
}

// Ties go to the even step, which keeps two arms that turn together in step. Rounding to 1/1024
// first keeps floating-point error from breaking a tie.
static int32_t nearest_step(double steps)
{
    return (int32_t)nearbyint(round(steps * 1024) / 1024);
}

static void drop_waiting_segments(TwinMotors *motors)
{
    for (int i = 0; i < motors->queued_count; i++)
        motors->queue[i].waiting_joints = 0;
    motors->next_start_ns = INT64_MAX;
}

static void end_all_segments(TwinMotors *motors)
{
    drop_waiting_segments(motors);
    motors->moving_joints = 0;
    motors->is_braking = false;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->steps[joint] = nearest_step(motors->steps[joint]);
}

// Ends all motion where it is, and wakes whoever waits for the motors.
static void get_stuck(TwinMotors *motors, const Error *reason)
{
    if (!playback_has_fault(motors, NULL))
        motors->fault = *reason;
    end_all_segments(motors);
    motors->swinging_joints = 0;
    motors->is_stuck = true;
    motors->positions_lost = true;
    pthread_cond_broadcast(&motors->halted);
}

void playback_move_mechanics(TwinMotors *motors)
{
    Error reason;
    if (motors->is_stuck)
        return;
    if (!shafts_move_mechanics(motors, &reason))
        get_stuck(motors, &reason);
}

void playback_halt(TwinMotors *motors)
{
    const bool was_moving = motors->moving_joints;
    end_all_segments(motors);
    if (was_moving)
        playback_move_mechanics(motors);
}

void playback_brake(TwinMotors *motors)
{
    drop_waiting_segments(motors);
    if (kinematics_has_sketch(&motors->rig->kinematics)) // it ends the move that it has begun
        return;
    motors->braking = (Braking){.start_ns = motors->played_ns,
                                .duration_ns = braking_duration_ns(&motors->rig->wiring)};
    motors->is_braking = true;
    if (!motors->braking.duration_ns || !motors->moving_joints)
        playback_halt(motors);
}

static int64_t earlier_of(int64_t one_ns, int64_t other_ns)
{
    return one_ns < other_ns ? one_ns : other_ns;
}

// Returns the time that the segments go by, which falls behind while the motors brake.
static int64_t segment_clock_ns(const TwinMotors *motors)
{
    return motors->is_braking ? braking_clock_ns(&motors->braking, motors->played_ns)
                              : motors->played_ns;
}

// A motor starts from its own count, which a seek may have left short of its target.
static void begin_segment(TwinMotors *motors, TwinBatch *queued, const Segment *segment)
{
    queued->waiting_joints &= ~(1U << segment->joint);
    motors->moving_joints |= 1U << segment->joint;
    motors->running[segment->joint] = *segment;
    motors->running[segment->joint].from_steps = (int32_t)motors->steps[segment->joint];
    motors->hand_holds = queued->batch.hand_holds;
    motors->mechanics.command = segment->command;
}

static void begin_due_segments(TwinMotors *motors)
{
    if (motors->played_ns < motors->next_start_ns)
        return;
    motors->next_start_ns = INT64_MAX;
    for (TwinBatch *queued = motors->queue; queued < motors->queue + motors->queued_count; queued++)
        EACH_SEGMENT (segment, &queued->batch) {
            if (!(queued->waiting_joints >> segment->joint & 1))
                continue;
            if (segment->start_ns <= motors->played_ns)
                begin_segment(motors, queued, segment);
            else
                motors->next_start_ns = earlier_of(motors->next_start_ns, segment->start_ns);
        }
}

// Returns whether a segment seeks, and its sensor reads as it wants.
static bool has_found_sensor(const TwinMotors *motors, const Segment *segment)
{
    if (!motors->drivetrain)
        return false; // a twin without flaws has no sensors
    if (segment->seek == SEEK_NOTHING)
        return false;
    const bool is_home = drivetrain_senses_home(motors->drivetrain, segment->joint);
    return segment->seek == (is_home ? SEEK_HOME : SEEK_CLEAR);
}

// Ends a seek on its next whole step, and cuts its copy in the queue short too.
static void end_seek(TwinMotors *motors, const Segment *seek)
{
    const double steps = motors->steps[seek->joint];
    motors->steps[seek->joint] = seek->target_steps > seek->from_steps ? ceil(steps) : floor(steps);
    motors->moving_joints &= ~(1U << seek->joint);
    for (TwinBatch *queued = motors->queue; queued < motors->queue + motors->queued_count; queued++)
        EACH_SEGMENT (segment, &queued->batch) {
            if (segment->joint != seek->joint || segment->start_ns != seek->start_ns)
                continue;
            segment->target_steps = (int32_t)motors->steps[seek->joint];
            segment->duration_ns = motors->played_ns - segment->start_ns;
            queued->report.end_ns = batch_end_ns(&queued->batch);
        }
}

// Returns whether a segment that has gone all its way should be on its sensor or have found it, and
// is not.
static bool has_missed_sensor(const TwinMotors *motors, const Segment *segment)
{
    if (!motors->drivetrain)
        return false;
    if (driver_expects_home(&motors->rig->wiring.motors[segment->joint], segment))
        return !drivetrain_senses_home(motors->drivetrain, segment->joint);
    return segment->seek != SEEK_NOTHING;
}

static void end_segment(TwinMotors *motors, const Segment *segment)
{
    motors->moving_joints &= ~(1U << segment->joint);
    if (!has_missed_sensor(motors, segment))
        return;
    Error reason;
    error_record(&reason, ERROR_FAILED, "%s missed its home sensor",
                 joint_name(segment->joint).text);
    get_stuck(motors, &reason);
}

static void end_finished_segments(TwinMotors *motors)
{
    const unsigned were_moving = motors->moving_joints;
    const int64_t clock_ns = segment_clock_ns(motors);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const Segment *segment = &motors->running[joint];
        if (!(motors->moving_joints >> joint & 1))
            continue;
        if (has_found_sensor(motors, segment))
            end_seek(motors, segment);
        else if (segment_end_ns(segment) <= clock_ns)
            end_segment(motors, segment);
    }
    if (motors->is_braking)
        if (motors->played_ns >= motors->braking.start_ns + motors->braking.duration_ns)
            playback_halt(motors);
    if (!motors->moving_joints)
        motors->is_braking = false;
    if (motors->moving_joints != were_moving)
        mechanics_rest(&motors->mechanics, motors->moving_joints);
}

static int64_t tick_end_ns(const TwinMotors *motors)
{
    if (!playback_is_moving(motors))
        return motors->next_start_ns;
    int64_t end_ns = earlier_of(motors->next_start_ns, motors->played_ns + TICK_NS);
    if (motors->is_braking)
        return end_ns;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (motors->moving_joints >> joint & 1)
            end_ns = earlier_of(end_ns, segment_end_ns(&motors->running[joint]));
    return end_ns;
}

// Plays one tick, but no further than `limit_ns`.
static void play_tick(TwinMotors *motors, int64_t limit_ns)
{
    begin_due_segments(motors);
    const bool is_moving = playback_is_moving(motors);
    motors->played_ns = earlier_of(tick_end_ns(motors), limit_ns);
    if (motors->is_stuck)
        return;
    const int64_t clock_ns = segment_clock_ns(motors);
    double steps[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = motors->moving_joints >> joint & 1
                           ? segment_steps_at(&motors->running[joint], clock_ns)
                           : motors->steps[joint];
    shafts_advance(motors, steps);
    if (is_moving || motors->drivetrain) // a servo goes to a position that has just been set
        playback_move_mechanics(motors);
    end_finished_segments(motors);
}

void playback_advance(TwinMotors *motors, int64_t time_ns)
{
    while (motors->played_ns < time_ns)
        play_tick(motors, time_ns);
}

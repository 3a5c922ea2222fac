// The playback of the twin's queued motion.
//
// It is a simulation with a fixed time step, the tick. Each joint moves at a steady speed, and the
// mechanics check every tick's positions for a drop or a jam.
#include "twin/motors/playback.h"

#include <math.h>
#include <string.h>

static const int64_t TICK_NS = NS_PER_MS / 4;

bool playback_has_fault(const TwinMotors *motors, Error *error)
{
    if (motors->fault.kind == ERROR_NONE)
        return false;
    if (error)
        *error = motors->fault;
    return true;
}

// Follows a fault that has just been recorded, and wakes whoever waits for the motors.
static void lose_positions(TwinMotors *motors)
{
    motors->positions_lost = true;
    pthread_cond_broadcast(&motors->halted);
}

// `steps` are the commanded positions, which need not be whole.
static void move_mechanics(TwinMotors *motors, const double steps[JOINT_COUNT])
{
    Mechanics *mechanics = &motors->mechanics;
    double joint[JOINT_COUNT];
    if (motors->drivetrain)
        drivetrain_advance(motors->drivetrain, motors->rig, steps, motors->played_ns,
                           !mechanics->in_hand, joint);
    else
        for (int i = 0; i < JOINT_COUNT; i++)
            joint[i] = kinematics_position_at(&motors->rig->kinematics, i, steps[i]);
    for (int i = 0; i < JOINT_COUNT; i++)
        if (fabs(joint[i] - mechanics->joint[i]) > 0)
            motors->moved_ns = motors->played_ns;
    if (motors->hand_holds)
        mechanics_move_in_hand(mechanics, joint);
    else if (!mechanics_move(mechanics, joint, &motors->fault))
        lose_positions(motors);
}

void playback_apply_steps(TwinMotors *motors)
{
    double steps[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = motors->steps[joint];
    move_mechanics(motors, steps);
}

// Returns how much of a move has been made, from 0 to 1.
static double share_done(const Segment *move, int64_t elapsed_ns)
{
    if (elapsed_ns >= move->duration_ns)
        return 1;
    return fmax(0, (double)elapsed_ns) / fmax(1, (double)move->duration_ns);
}

// Sets `moving_steps` to the positions that the running group commands at `played_ns`.
static void interpolate_steps(TwinMotors *motors, const QueuedGroup *running)
{
    const Batch *group = &running->group;
    const bool has_cube = !motors->mechanics.in_hand || !group->hand_holds;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->moving_steps[joint] = motors->steps[joint];
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        const int64_t elapsed_ns =
            motors->played_ns - running->report.start_ns - move->start_ns + batch_start_ns(group);
        const int32_t from_steps = motors->steps[move->joint];
        const double made_steps = share_done(move, elapsed_ns) * (move->target_steps - from_steps);
        if (!motors->drivetrain) {
            motors->moving_steps[move->joint] += made_steps;
            continue;
        }
        motors->moving_steps[move->joint] += trunc(made_steps);
        if (elapsed_ns <= TICK_NS)
            drivetrain_begin_move(motors->drivetrain, &motors->rig->wiring, group, move, from_steps,
                                  has_cube);
    }
}

// Returns whether a move seeks, and its sensor reads as the move wants. Needs a drivetrain.
static bool has_found_sensor(const TwinMotors *motors, const Segment *move)
{
    const bool is_home = drivetrain_senses_home(motors->drivetrain, move->joint);
    return move->seek == (is_home ? SEEK_HOME : SEEK_CLEAR);
}

// A group whose first move has found its sensor ends there.
static void end_seek_at_sensor(TwinMotors *motors, QueuedGroup *running)
{
    Segment *move = &running->group.segments[0];
    if (!motors->drivetrain)
        return; // ideal motors have no sensors
    if (motors->played_ns < running->report.start_ns)
        return;
    if (!has_found_sensor(motors, move))
        return;
    move->target_steps = (int32_t)motors->moving_steps[move->joint];
    running->report.end_ns = motors->played_ns;
    motors->settled_ns = motors->played_ns + running->group.settle_ns;
}

// Returns whether a move that has ended should be on its sensor, or clear of it, and is not.
static bool has_missed_sensor(const TwinMotors *motors, const Segment *move)
{
    if (!motors->drivetrain)
        return false;
    if (driver_expects_home(&motors->rig->wiring.motors[move->joint], move))
        return !drivetrain_senses_home(motors->drivetrain, move->joint);
    if (move->seek == SEEK_NOTHING)
        return false;
    return !has_found_sensor(motors, move);
}

static void end_group(TwinMotors *motors, QueuedGroup *running)
{
    const Batch *group = &running->group;
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        motors->steps[move->joint] = move->target_steps;
        if (playback_has_fault(motors, NULL))
            continue;
        if (!has_missed_sensor(motors, move))
            continue;
        error_record(&motors->fault, ERROR_FAILED, "%s missed its home sensor",
                     joint_name(move->joint).text);
        lose_positions(motors);
    }
    memcpy(running->report.steps, motors->steps, sizeof motors->steps);
    mechanics_rest(&motors->mechanics);
    motors->ended_count++;
}

static int64_t earlier_of(int64_t one_ns, int64_t other_ns)
{
    return one_ns < other_ns ? one_ns : other_ns;
}

// Ticks count from the group's start, so that they hit every whole millisecond of it.
static int64_t next_tick_ns(const DriverReport *times, int64_t now_ns)
{
    if (now_ns < times->start_ns)
        return times->start_ns;
    return times->start_ns + ((now_ns - times->start_ns) / TICK_NS + 1) * TICK_NS;
}

// Plays one tick of the oldest group that has not ended, but no further than `limit_ns`.
static void play_tick(TwinMotors *motors, int64_t limit_ns)
{
    QueuedGroup *running = &motors->queue[motors->ended_count];
    const int64_t tick_ns = next_tick_ns(&running->report, motors->played_ns);
    motors->played_ns = earlier_of(earlier_of(tick_ns, running->report.end_ns), limit_ns);
    interpolate_steps(motors, running);
    motors->hand_holds = running->group.hand_holds;
    move_mechanics(motors, motors->moving_steps);
    end_seek_at_sensor(motors, running);
    if (motors->played_ns >= running->report.end_ns)
        end_group(motors, running);
}

static bool has_motion_to_play(const TwinMotors *motors)
{
    if (playback_has_fault(motors, NULL))
        return false;
    return motors->ended_count < motors->queued_count;
}

void playback_advance(TwinMotors *motors, int64_t time_ns)
{
    while (motors->played_ns < time_ns && has_motion_to_play(motors))
        play_tick(motors, time_ns);
    if (motors->played_ns >= time_ns)
        return;
    motors->played_ns = time_ns;
    if (playback_has_fault(motors, NULL))
        return;
    if (motors->drivetrain)
        playback_apply_steps(motors); // a slow servo may still be on its way
}

// Ties go to the even step, which keeps two arms that turn together in step. Rounding to 1/1024
// first keeps floating-point error from breaking a tie.
static int32_t nearest_step(double steps)
{
    return (int32_t)nearbyint(round(steps * 1024) / 1024);
}

void playback_halt(TwinMotors *motors)
{
    if (motors->ended_count == motors->queued_count)
        return;
    if (motors->played_ns <= motors->queue[motors->ended_count].report.start_ns)
        return; // the next group has not begun
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->steps[joint] = nearest_step(motors->moving_steps[joint]);
    playback_apply_steps(motors);
}

// Moves the joints at a steady speed, a quarter of a millisecond at a time.
#include "twin/motors/playback.h"

#include <math.h>
#include <string.h>

static const int64_t TICK_NS = NS_PER_MS / 4;

bool playing_has_fault(const TwinMotors *motors, Error *error)
{
    if (motors->fault.kind != ERROR_NONE && error)
        *error = motors->fault;
    return motors->fault.kind != ERROR_NONE;
}

static void fail(TwinMotors *motors)
{
    motors->is_harmed = true;
    pthread_cond_broadcast(&motors->halted);
}

// `steps` are where the motors are told to be, which need not be whole.
static void follow(TwinMotors *motors, const double *steps)
{
    Mechanics *mechanics = &motors->mechanics;
    double joint[JOINT_COUNT];
    if (motors->gearing)
        gearing_follow(motors->gearing, motors->rig, steps, motors->played_ns, !mechanics->in_hand,
                       joint);
    for (int i = 0; i < JOINT_COUNT; i++) {
        if (!motors->gearing)
            joint[i] = steps[i] / motors->rig->twin.steps_per_unit[i];
        if (fabs(joint[i] - mechanics->joint[i]) > 0)
            motors->moved_ns = motors->played_ns;
    }
    if (motors->hand_holds)
        mechanics_move_in_hand(mechanics, joint);
    else if (!mechanics_move(mechanics, joint, &motors->fault))
        fail(motors);
}

void playing_rest(TwinMotors *motors)
{
    double steps[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = motors->steps[joint];
    follow(motors, steps);
}

static bool has_found(const TwinMotors *motors, const DriverMove *move)
{
    return move->seek ==
           (gearing_senses_home(motors->gearing, move->joint) ? SEEK_HOME : SEEK_CLEAR);
}

// A move that finds its sensor ends there, and its group with it.
static void move_joints(TwinMotors *motors, QueuedGroup *running)
{
    DriverGroup *group = &running->group;
    double *steps = motors->moving_steps;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = motors->steps[joint];
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++) {
        const int64_t elapsed_ns = motors->played_ns - running->report.start_ns - move->delay_ns;
        const double part = elapsed_ns >= move->duration_ns
                                ? 1
                                : fmax(0, (double)elapsed_ns) / fmax(1, (double)move->duration_ns);
        const double by = part * (move->target_steps - motors->steps[move->joint]);
        steps[move->joint] += motors->gearing ? trunc(by) : by;
        if (motors->gearing && elapsed_ns <= TICK_NS)
            gearing_begin(motors->gearing, &motors->rig->wiring, group, move,
                          motors->steps[move->joint],
                          !motors->mechanics.in_hand || !group->hand_holds);
    }
    motors->hand_holds = group->hand_holds;
    follow(motors, steps);
    if (motors->gearing && has_found(motors, group->moves) &&
        motors->played_ns >= running->report.start_ns) {
        group->moves[0].target_steps = (int32_t)steps[group->moves[0].joint];
        running->report.end_ns = motors->played_ns;
        motors->free_ns = motors->played_ns + group->settle_ns;
    }
}

static bool misses_sensor(const TwinMotors *motors, const DriverMove *move)
{
    return driver_expects_home(&motors->rig->wiring.motors[move->joint], move)
               ? !gearing_senses_home(motors->gearing, move->joint)
               : move->seek != SEEK_NOTHING && !has_found(motors, move);
}

static void end_group(TwinMotors *motors, QueuedGroup *running)
{
    for (const DriverMove *move = running->group.moves;
         move < running->group.moves + running->group.count; move++) {
        motors->steps[move->joint] = move->target_steps;
        if (motors->gearing && !playing_has_fault(motors, NULL) && misses_sensor(motors, move)) {
            error_record(&motors->fault, ERROR_FAILED, "%s missed its home sensor",
                         joint_name(move->joint).text);
            fail(motors);
        }
    }
    memcpy(running->report.steps, motors->steps, sizeof motors->steps);
    mechanics_rest(&motors->mechanics);
    motors->ended++;
}

void playing_until(TwinMotors *motors, int64_t time_ns)
{
    while (!playing_has_fault(motors, NULL) && motors->ended < motors->queued &&
           motors->played_ns < time_ns) {
        QueuedGroup *running = &motors->queue[motors->ended];
        // Ticks count from the group's start, so that they hit every whole millisecond of it.
        const int64_t elapsed_ns = motors->played_ns - running->report.start_ns;
        int64_t next_ns =
            running->report.start_ns + (elapsed_ns < 0 ? 0 : (elapsed_ns / TICK_NS + 1) * TICK_NS);
        next_ns = next_ns < running->report.end_ns ? next_ns : running->report.end_ns;
        motors->played_ns = next_ns < time_ns ? next_ns : time_ns;
        move_joints(motors, running);
        if (motors->played_ns >= running->report.end_ns)
            end_group(motors, running);
    }
    if (time_ns <= motors->played_ns)
        return;
    motors->played_ns = time_ns;
    if (motors->gearing && !playing_has_fault(motors, NULL))
        playing_rest(motors); // a slow servo is still on its way
}

// A motor comes to rest on a whole step. Ties go to the even one, which keeps two arms that turn
// together in step.
void playing_freeze(TwinMotors *motors)
{
    if (motors->ended == motors->queued ||
        motors->played_ns <= motors->queue[motors->ended].report.start_ns)
        return;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        motors->steps[joint] = (int32_t)nearbyint(round(motors->moving_steps[joint] * 1024) / 1024);
    playing_rest(motors);
}

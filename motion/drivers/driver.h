// The interface of a motor driver. A driver sees motor steps and times, and knows nothing of cubes.
// hardware/hardware.h implements it for real motors, and the twin for simulated ones.
#pragma once

#include "common/rig/rig.h"

// How many submitted groups a driver must be able to hold.
enum { DRIVER_QUEUE = 2 };

// What a move looks for. One that seeks ends as soon as its home sensor is active (SEEK_HOME) or
// clear (SEEK_CLEAR), and fails if that never happens.
typedef enum { SEEK_NOTHING, SEEK_HOME, SEEK_CLEAR } Seek;

// One joint's motion. A servo's steps are microseconds of its pulse.
typedef struct {
    int joint;
    int32_t target_steps;
    int64_t delay_ns; // from the start of the group
    int64_t duration_ns;
    Seek seek;
    bool is_homing; // the position is not known yet, so the sensor cannot check it
} DriverMove;

// Moves that are timed from one start, and the pause that follows them.
typedef struct {
    int count;
    DriverMove moves[JOINT_COUNT];
    int64_t settle_ns;
    bool hand_holds; // a person holds the cube, so the arms may let go
    int speed_percent; // if its times are stretched; 0 otherwise
} DriverGroup;

// Returns how long the group's moves take, without the settling.
static inline int64_t driver_motion_ns(const DriverGroup *group)
{
    int64_t end_ns = 0;
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++)
        if (move->delay_ns + move->duration_ns > end_ns)
            end_ns = move->delay_ns + move->duration_ns;
    return end_ns;
}

// Returns the motor's acceleration for this group. Motion that is slowed down has its ramps
// stretched too, so that it asks less of the motor.
static inline double driver_acceleration(const RigMotor *motor, const DriverGroup *group)
{
    const double share = group->speed_percent ? group->speed_percent / 100.0 : 1;
    return motor->acceleration * share * share;
}

// What really happened in one group. Times are on the shared clock.
typedef struct {
    int64_t start_ns;
    int64_t end_ns; // of the motion, before the settling
    int32_t steps[JOINT_COUNT]; // where each joint then was
} DriverReport;

// Returns whether the move must end on the motor's home sensor. A wrist that comes to rest there
// shows whether it has lost steps.
static inline bool driver_expects_home(const RigMotor *motor, const DriverMove *move)
{
    if (joint_is_slide(move->joint))
        return false;
    if (!motor->pins[PIN_HOME].line)
        return false;
    if (move->seek != SEEK_NOTHING)
        return false;
    if (move->is_homing)
        return false;
    if (move->target_steps % (motor->steps_per_turn / 4) != 0) // it is taking up backlash
        return false;
    return (move->target_steps + motor->home_offset) % motor->steps_per_turn == 0;
}

typedef enum { BUTTON_ABSENT, BUTTON_UP, BUTTON_DOWN } Button;

typedef struct Driver Driver;
struct Driver {
    // Queues a copy of a group, which starts as soon as those before it have ended and settled.
    bool (*submit)(Driver *driver, const DriverGroup *group, Error *error);
    // Waits until the oldest group has ended and settled. A fault or a stop fails it, with the
    // reason.
    bool (*wait)(Driver *driver, DriverReport *report, Error *error);
    // Halts all motion and refuses any more. Safe from any thread; the first reason is kept.
    void (*stop)(Driver *driver, const char *reason);
    // Forgets a stop. Nothing moves until set_positions has been called again.
    void (*clear_stop)(Driver *driver);
    // Tells the driver where the joints are; servos go there. The motors must be at rest.
    bool (*set_positions)(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error);
    // Waits until the motors are at rest, and gives their positions. Returns false if those cannot
    // be trusted.
    bool (*get_positions)(Driver *driver, int32_t steps[JOINT_COUNT]);
    // Lets time pass. Fails if the driver has stopped, or stops meanwhile.
    bool (*pause)(Driver *driver, int ms, Error *error);
    // Returns the state of the start button.
    Button (*start_button)(Driver *driver);
    // Switches on the signals (lamps and buzzer) whose bits are set, and the others off. It works
    // after a stop too.
    void (*set_signals)(Driver *driver, unsigned signals);
    // Returns whether the driver's threads have run lately. Safe from any thread.
    bool (*is_alive)(Driver *driver);
};

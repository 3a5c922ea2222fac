// What moves motors. A driver sees raw steps and knows nothing of cubes.
#pragma once

#include "common/rig/rig.h"

// How many submitted groups a driver must be able to hold.
enum { DRIVER_QUEUE = 2 };

// A move that seeks ends as soon as its home sensor is so, and fails if it never is.
typedef enum { SEEK_NOTHING, SEEK_HOME, SEEK_CLEAR } Seek;

typedef struct {
    int joint;
    int32_t target_steps;
    int64_t delay_ns; // from the start of the group
    int64_t duration_ns;
    Seek seek;
    bool is_homing; // the position is not known yet, so the sensor cannot check it
} DriverMove;

typedef struct {
    int count;
    DriverMove moves[JOINT_COUNT];
    int64_t settle_ns;
    bool hand_holds; // a person holds the cube, so the arms may let go
    int speed_percent; // if its times are stretched; 0 otherwise
} DriverGroup;

// How long the group's moves take, without the settling.
static inline int64_t driver_motion_ns(const DriverGroup *group)
{
    int64_t end_ns = 0;
    for (const DriverMove *move = group->moves; move < group->moves + group->count; move++)
        if (move->delay_ns + move->duration_ns > end_ns)
            end_ns = move->delay_ns + move->duration_ns;
    return end_ns;
}

// Motion that is slowed down has its ramps stretched too, so that it asks less of the motor.
static inline double driver_acceleration(const RigMotor *motor, const DriverGroup *group)
{
    const double share = group->speed_percent ? group->speed_percent / 100.0 : 1;
    return motor->acceleration * share * share;
}

// Times are on the shared clock.
typedef struct {
    int64_t start_ns;
    int64_t end_ns; // of the motion, before the settling
    int32_t steps[JOINT_COUNT]; // where each joint then was
} DriverReport;

// A wrist that comes to rest on its sensor shows whether it has lost steps.
static inline bool driver_expects_home(const RigMotor *motor, const DriverMove *move)
{
    return !joint_is_slide(move->joint) && motor->pins[PIN_HOME].line &&
           move->seek == SEEK_NOTHING && !move->is_homing &&
           move->target_steps % (motor->steps_per_turn / 4) == 0 && // not while it takes up slack
           (move->target_steps + motor->home_offset) % motor->steps_per_turn == 0;
}

typedef enum { BUTTON_ABSENT, BUTTON_UP, BUTTON_DOWN } Button;

typedef struct Driver Driver;
struct Driver {
    // Queues a group. It starts as soon as those before it have ended and settled.
    bool (*submit)(Driver *driver, const DriverGroup *group, Error *error);
    // Waits until the oldest group has ended and settled. A fault or a stop fails it, with the
    // reason.
    bool (*wait)(Driver *driver, DriverReport *report, Error *error);
    // Halts all motion and refuses any more. Safe from any thread; the first reason is kept.
    void (*stop)(Driver *driver, const char *reason);
    // Forgets a stop. Nothing moves until the joints have been placed again.
    void (*clear_stop)(Driver *driver);
    // Says where the joints are; servos go there. The motors must be at rest.
    bool (*set_positions)(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error);
    // Waits until the motors are at rest. False if the positions cannot be trusted.
    bool (*get_positions)(Driver *driver, int32_t steps[JOINT_COUNT]);
    // Lets time pass. Fails if the driver has stopped, or stops meanwhile.
    bool (*pause)(Driver *driver, int ms, Error *error);
    Button (*start_button)(Driver *driver);
    // Switches on the signals whose bits are set, and the others off. It works after a stop too.
    void (*set_signals)(Driver *driver, unsigned signals);
    // Whether its threads have run of late. Safe from any thread.
    bool (*is_alive)(Driver *driver);
};

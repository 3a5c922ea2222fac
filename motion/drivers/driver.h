// The interface of a motor driver. A driver sees motor steps and times, and knows nothing of cubes.
// hardware/hardware.h implements it for real motors, and the twin for simulated ones.
#pragma once

#include "common/base/clock.h"
#include "common/rig/rig.h"
#include "motion/timeline/segment.h"

// How many submitted batches a driver must be able to hold.
enum { DRIVER_QUEUE = 24 };

// What really happened in one batch. Times are on the shared clock.
typedef struct {
    int64_t start_ns;
    int64_t end_ns; // of the motion, before the settling
    int32_t steps[JOINT_COUNT]; // where this batch and those before it leave each joint
} DriverReport;

// Returns whether the move must end on the motor's home sensor. A wrist that comes to rest there
// shows whether it has lost steps.
static inline bool driver_expects_home(const RigMotor *motor, const Segment *move)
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
    // Queues a copy of a batch. Its segments start at their times, and never sooner. A batch that
    // cannot start in time is put off as a whole. Every batch that is queued behind it is then put
    // off by at least as much, so that no gap between two batches ever shrinks. That delay is
    // forgotten once every batch has been waited for. One joint's segments come in order of time,
    // but a batch may start before the one ahead of it. Only a Timeline calls this.
    bool (*submit)(Driver *driver, const Batch *batch, Error *error);
    // Waits until the oldest batch has ended and settled. A fault or a stop fails it, with the
    // reason.
    bool (*wait)(Driver *driver, DriverReport *report, Error *error);
    // Brakes all motion, drops the segments that have not begun, and refuses any more. It does not
    // wait. Safe from any thread; the first reason is kept.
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
    const Clock *clock; // the shared clock, which all of its times are on
};

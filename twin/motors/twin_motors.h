// The twin's motors: a driver whose queue is played out whenever someone looks.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"
#include "twin/motors/drivetrain.h"
#include "twin/physics/mechanics.h"

#include <pthread.h>

typedef struct {
    DriverGroup group;
    DriverReport report; // its steps are filled in when the group has ended
} QueuedGroup;

typedef struct {
    Driver driver; // first, so that a Driver is also its Motors
    const Rig *rig;
    Clock *clock;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t halted;
    Gearing *gearing; // NULL for ideal motors
    Mechanics mechanics;
    bool hand_holds; // until a group says otherwise
    int64_t moved_ns; // when the mechanics last changed
    int64_t played_ns; // the time that the mechanics show
    int64_t free_ns; // when the last group will have settled
    int32_t steps[JOINT_COUNT]; // after the last group that has ended
    double moving_steps[JOINT_COUNT]; // in the group that is under way
    QueuedGroup queue[DRIVER_QUEUE];
    int queued, ended;
    Error fault;
    bool is_harmed; // the cube was dropped or jammed
} TwinMotors;

void motors_init(TwinMotors *motors, const Rig *rig, Clock *clock, const Cube *cube);
// The arms are then open, and their positions unknown.
void motors_use_gearing(TwinMotors *motors, Gearing *gearing);
void motors_release(TwinMotors *motors);
// Swaps the cube for another. The arms must be at rest and square.
void motors_load(TwinMotors *motors, const Cube *cube);
// The mechanics at a time that has come. The past is gone: see motors_played_ns.
Mechanics motors_state_at(TwinMotors *motors, int64_t time_ns);
int64_t motors_played_ns(TwinMotors *motors);
int64_t motors_moved_ns(TwinMotors *motors);

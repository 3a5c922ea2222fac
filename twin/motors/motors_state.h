// The state of the twin's motors, which their driver and the playback of its queue share.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"
#include "twin/motors/drivetrain.h"
#include "twin/physics/mechanics.h"

#include <pthread.h>

typedef struct {
    Batch group;
    DriverReport report; // its steps are filled in when the group has ended
} QueuedGroup;

typedef struct {
    Driver driver; // first, so that a pointer to it also points to its TwinMotors
    const Rig *rig;
    Clock *clock;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t halted; // signalled at a stop or a fault
    Drivetrain *drivetrain; // NULL for ideal motors
    Mechanics mechanics;
    bool hand_holds; // a person holds the cube, until a group says otherwise
    int64_t moved_ns; // when a joint last moved
    int64_t played_ns; // how far the simulation has got: the time that `mechanics` shows
    int64_t settled_ns; // when the last group in the queue will have settled
    int32_t steps[JOINT_COUNT]; // the positions after the last group that has ended
    double moving_steps[JOINT_COUNT]; // the positions within the group that is under way
    QueuedGroup queue[DRIVER_QUEUE]; // the oldest first; a group stays until it has been waited for
    int queued_count;
    int ended_count; // of the queued groups
    Error fault; // the reason for the first stop or fault; ERROR_NONE if there is none
    bool positions_lost; // by a drop, a jam or a missed sensor, or never known
} TwinMotors;

// The state of the twin's motors, which their driver and the playback of its queue share.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"
#include "motion/timeline/braking.h"
#include "twin/motors/drivetrain.h"
#include "twin/physics/mechanics.h"

#include <pthread.h>

typedef struct {
    Batch batch; // with any delay added; a seek that has found its sensor ends there
    DriverReport report; // its steps are filled in when the batch is waited for
    unsigned waiting_joints; // as bits: those whose segments have not begun
} TwinBatch;

typedef struct {
    Driver driver; // first, so that a pointer to it also points to its TwinMotors
    const Rig *rig;
    Clock *clock;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t halted; // signalled at a stop or a fault
    Stepper steppers[JOINT_COUNT];
    Drivetrain *drivetrain; // NULL for a twin without flaws
    Mechanics mechanics;
    bool hand_holds; // a person holds the cube, until a batch says otherwise
    int64_t moved_ns; // when a joint last moved
    int64_t played_ns; // how far the simulation has got: the time that `mechanics` shows

    TwinBatch queue[DRIVER_QUEUE]; // the oldest first; a batch stays until it has been waited for
    int queued_count;
    int64_t delay_ns; // by which the newest batch was put off
    int64_t next_start_ns; // of the segments that are waiting; INT64_MAX if there are none
    unsigned moving_joints; // as bits: those that have a segment under way
    Segment running[JOINT_COUNT]; // that segment
    unsigned swinging_joints; // as bits: those whose motors have not come to rest
    double steps[JOINT_COUNT]; // the count of steps that each motor has been told to make
    int32_t reported_steps[JOINT_COUNT]; // the positions after the last batch that was waited for

    Error fault; // the reason for the first stop or fault; ERROR_NONE if there is none
    bool is_braking;
    Braking braking;
    bool is_stuck; // by a drop, a jam or a missed sensor, until the positions are set again
    bool positions_lost; // by one of those or by an emergency stop, or never known
} TwinMotors;

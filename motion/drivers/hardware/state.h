// The hardware driver's state, which only the files of this folder use.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/link/link.h"
#include "motion/drivers/requests.h"

#include <pthread.h>

// What the host knows of one device.
typedef struct {
    BoardLink link;
    DeviceSetup setup;
    uint8_t sent; // groups, counted as the board counts those that are done
    bool is_grip_unconfirmed; // it was sent a slide's move, and has not yet said that it settled
    int64_t settle_ns; // of the last group that it was sent
    PinSet sent_signals; // the signal pins that it was last told to make active
    bool must_resend_signals; // a stop may have dropped that request
} DeviceState;

typedef enum { GROUP_WAITING, GROUP_SENT, GROUP_ENDED } GroupProgress;

// A group from when it is submitted until it has been waited for.
typedef struct {
    Batch group;
    GroupProgress state;
    unsigned devices; // those that take part, as bits
    uint8_t done_counts[DEVICES_MAX]; // each device's `done` once the group has ended there
    int64_t start_ns; // as asked, if several devices take part
    int64_t overdue_ns; // after which it is a fault that the group has not ended
    int64_t sync_deadline_ns; // until which it may wait for the devices' clocks to be known
    DriverReport report;
} SubmittedGroup;

typedef struct Hardware Hardware;
struct Hardware {
    Driver driver; // first, so that a Driver is also its Hardware
    const Rig *rig;
    Clock *clock;
    const atomic_int *signal;
    pthread_t thread; // services the links; on the virtual clock there is none
    bool has_thread;
    atomic_bool closing;
    _Atomic int64_t heartbeat_ns; // when that thread last ran

    pthread_mutex_t lock; // guards all that follows
    DeviceState devices[DEVICES_MAX];
    SubmittedGroup queue[DRIVER_QUEUE]; // the oldest first
    int queue_length;
    int32_t sent_steps[JOINT_COUNT]; // after the groups that have been sent
    int32_t steps[JOINT_COUNT]; // after those that have ended
    int64_t free_ns; // when the last group that ended has settled
    unsigned last_devices; // of that group
    unsigned signals; // those that should be on, as bits
    bool are_positions_set; // set_positions was called, and clear_stop has not been since
    bool has_positions; // every device accepted those positions
    Error positions_lost; // why the devices' positions are no longer the motors'; never cleared
    Error fault; // why the motors are stopped; ERROR_NONE while they may move
};

// Returns whether the motors have been stopped. The caller holds the lock.
static inline bool hardware_is_halted(const Hardware *hardware)
{
    return hardware->fault.kind != ERROR_NONE;
}

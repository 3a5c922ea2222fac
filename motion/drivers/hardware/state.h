// What the machine's files share.
#pragma once

#include "motion/drivers/link/link.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/requests.h"

#include <pthread.h>

enum { PORTS_MAX = 16 };

typedef struct {
    Link link;
    DeviceSetup setup;
    uint8_t sent; // groups, as the board counts those that are done
    bool is_grip_unconfirmed; // it was sent a slide's move, and has not yet said that it settled
    int64_t settle_ns; // of the last group that it was sent
    PinSet shown; // the signals that it was last sent
    bool must_show; // a stop may have dropped that request
} Device;

typedef enum { JOB_WAITING, JOB_SENT, JOB_ENDED } JobState;

typedef struct {
    DriverGroup group;
    JobState state;
    unsigned devices; // as bits
    uint8_t tickets[DEVICES_MAX]; // each device's `done` once it has ended there
    int64_t start_ns; // as asked, if several devices take part
    int64_t overdue_ns;
    int64_t sync_deadline_ns; // until which it may wait for the devices' clocks to be known
    DriverReport report;
} Job;

struct Hardware {
    Driver driver; // first, so that a Driver is also its Machine
    const Rig *rig;
    Clock *clock;
    const atomic_int *signal;
    pthread_t thread;
    bool has_thread;
    atomic_bool closing;
    _Atomic int64_t beat_ns; // when that thread last ran

    pthread_mutex_t lock; // guards all that follows
    Device devices[DEVICES_MAX];
    Job jobs[DRIVER_QUEUE];
    int job_count;
    int32_t sent_steps[JOINT_COUNT]; // after the groups that have been sent
    int32_t steps[JOINT_COUNT]; // after those that have ended
    int64_t free_ns; // when the last that ended has settled
    unsigned last_devices;
    unsigned signals;
    bool placed;
    bool has_positions; // every device took those that it was placed at
    Error positions_lost; // why the devices' positions are no longer the motors'; never cleared
    Error fault;
};

// Call these with the lock.
// Exchanges messages, notices faults, and sends the groups whose turn has come.
void machine_service(Hardware *machine);
// Stops every device, and keeps the first reason.
void machine_halt(Hardware *machine, const Error *reason);
// Notices a device that is lost, stopped or without motor power, and stops the machine for it.
void machine_check_devices(Hardware *machine);
// Stops every device, with a reason that names this one.
void machine_halt_for(Hardware *machine, int device, const char *what);
// Gives up the lock for a millisecond, and services the machine.
void machine_idle(Hardware *machine);
// Finds which port is which device, and configures them.
bool machine_connect(Hardware *machine, Port **ports, int count, Error *error);
// Where its device last said that the joint was.
int32_t machine_reported_steps(const Hardware *machine, int joint);

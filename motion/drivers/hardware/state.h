// The hardware driver's state, which only the files of this folder use.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/device.h"

#include <pthread.h>

// A batch from when it is submitted until it has been waited for.
typedef struct {
    Batch batch; // at its real times, once it has been sent
    uint64_t number; // of the batches that were submitted before it
    unsigned devices; // those that take part, as bits
    bool is_sent;
    bool is_exact; // it was sent with TIMING_EXACT
    unsigned running; // the devices that have been sent it, and have not reported its end, as bits
    bool has_ended; // and so has every batch before it
    int64_t delay_ns; // by which it was put off
    int64_t overdue_ns; // after which it is a fault that the batch has not ended
    int64_t sync_deadline_ns; // until which it may wait for the devices' clocks to be known
    DriverReport report;
} QueuedBatch;

// A slide's last move in to the depth at which it holds the cube.
typedef struct {
    bool is_unconfirmed;
    uint64_t batch_number;
    // From when it is surely there; INT64_MAX until its device has reported the move.
    int64_t rest_ns;
} SlideGrip;

typedef struct Hardware Hardware;
struct Hardware {
    Driver driver; // first, so that a Driver is also its Hardware
    const Rig *rig;
    Clock *clock;
    const atomic_int *signal;
    Device *devices[DEVICES_MAX]; // as in the wiring
    bool has_one_mover; // every motor is on the same device
    pthread_t thread; // services the devices; on the virtual clock there is none
    bool has_thread;
    atomic_bool closing;
    _Atomic int64_t heartbeat_ns; // when that thread last ran

    pthread_mutex_t lock; // guards the devices, and all that follows
    QueuedBatch queue[DRIVER_QUEUE]; // the oldest first
    int queue_length;
    uint64_t submitted; // batches
    int64_t delay_ns; // the least by which the next batch is put off
    int64_t late_ns; // the most by which a batch without exact timing ended after its asked time
    int32_t queued_steps[JOINT_COUNT]; // after every batch in the queue
    int32_t sent_steps[JOINT_COUNT]; // after those that have been sent
    int32_t steps[JOINT_COUNT]; // after those that have ended
    SlideGrip grips[ARM_COUNT];
    unsigned signals; // those that should be on, as bits
    bool are_positions_set; // set_positions was called, and clear_stop has not been since
    bool has_positions; // every device accepted those positions
    Error positions_lost; // why the devices' positions are no longer the motors'; never cleared
    Error fault; // why the motors are stopped; ERROR_NONE while they may move
    bool is_stopped_at_once; // the stop is an emergency stop, which does not brake
};

// Loops over the indices of the hardware's devices.
#define EACH_DEVICE(index, hardware)                                                               \
    for (int(index) = 0; (index) < (hardware)->rig->wiring.device_count; (index)++)
// Loops over the queue, from its oldest batch.
#define EACH_QUEUED(queued, hardware)                                                              \
    for (__typeof__ (&(hardware)->queue[0])(queued) = (hardware)->queue;                           \
         (queued) < (hardware)->queue + (hardware)->queue_length; (queued)++)

// How far a stop keeps from the start of any segment, so that devices whose clocks differ a little
// agree on which segments have begun.
enum { STOP_GAP_MS = 3 };

// Returns whether the motors have been stopped. The caller holds the lock.
static inline bool hardware_is_halted(const Hardware *hardware)
{
    return hardware->fault.kind != ERROR_NONE;
}

// Returns the index of the device that drives the joint.
static inline int hardware_device_of(const Hardware *hardware, int joint)
{
    return hardware->rig->wiring.motors[joint].device;
}

// Returns the oldest batch that the device was sent and has not acknowledged, or NULL.
static inline const QueuedBatch *hardware_unacknowledged(const Hardware *hardware, int device)
{
    const QueuedBatch *oldest = NULL;
    int left = hardware->devices[device]->status.unacknowledged;
    for (int i = hardware->queue_length - 1; i >= 0 && left > 0; i--)
        if (hardware->queue[i].running >> device & 1) {
            oldest = &hardware->queue[i];
            left--;
        }
    return oldest;
}

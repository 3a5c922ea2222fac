// Sending queued batches to the devices. The caller holds the lock.
#pragma once

#include "motion/drivers/hardware/state.h"

// A clock's rate is known better with each second that it is followed, up to this long.
enum { SYNC_WAIT_MS = 7000 };

// Does all that is due: services the devices, notices signals and faults, notes the batches that
// have ended, and sends those whose turn has come. It must be called about every millisecond.
void dispatch_service(Hardware *hardware);
// Gives up the lock for a millisecond, and then calls dispatch_service.
void dispatch_idle(Hardware *hardware);
// Returns whether the device will be close enough to the shared clock at a time to come, for others
// to move beside it.
bool dispatch_is_in_step(const Hardware *hardware, int device, int64_t time_ns);

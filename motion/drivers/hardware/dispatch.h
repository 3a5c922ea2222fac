// Sending queued groups to the devices, and following them to their end. The caller holds the lock.
#pragma once

#include "motion/drivers/hardware/state.h"

// Does all that is due: exchanges messages, notices signals and faults, notes the groups that have
// ended, and sends those whose turn has come. It must be called about every millisecond.
void dispatch_service(Hardware *hardware);
// Gives up the lock for a millisecond, and then calls dispatch_service.
void dispatch_idle(Hardware *hardware);
// Returns where the joint's device last said that it was.
int32_t dispatch_reported_steps(const Hardware *hardware, int joint);

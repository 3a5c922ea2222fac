// Following the batches that have been sent, to their end. The caller holds the lock.
#pragma once

#include "motion/drivers/hardware/state.h"

// A batch with exact timing is called off unless its devices have acknowledged it this long before
// its start, while a stop can still reach them all.
enum { CALL_OFF_MS = STOP_RELAY_MS + STOP_GAP_MS };

// Takes the devices' reports, and notes the batches that have ended. Halts the hardware if a batch
// is not acknowledged in time, or does not end.
void progress_follow(Hardware *hardware, int64_t now_ns);

// Keeps a failed device from dropping the cube. The caller holds the lock.
//
// A device halts all of its slides at the same instant, so it may be trusted with a whole
// hand-over. But it cannot see another device fail. So it is sent a move that lets go of the cube
// only if the cube is then held by its own arms, and by arms whose devices have confirmed their
// grip.
#pragma once

#include "motion/drivers/hardware/state.h"

// Returns whether a batch that is being submitted lets go on one device, while it counts on a grip
// of its own on another. No waiting can make that safe.
bool grips_cannot_be_confirmed(const Hardware *hardware, const Batch *batch);
// Returns whether the next batch to be sent must wait for a grip to be confirmed.
bool grips_are_awaited(const Hardware *hardware, const Batch *batch);
// Notes the grips in a batch that is being sent.
void grips_note_sent(Hardware *hardware, const QueuedBatch *queued);
// Notes that a device has reported that its part of a batch ended at `end_ns`.
void grips_note_ended(Hardware *hardware, const QueuedBatch *queued, int device, int64_t end_ns);
// Confirms each grip whose device has been heard from since the slide came to rest.
void grips_confirm(Hardware *hardware, int64_t now_ns);

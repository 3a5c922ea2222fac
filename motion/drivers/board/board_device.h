// A Device that speaks the board protocol: a motor board, or the host's GPIO thread.
#pragma once

#include "motion/drivers/device.h"
#include "motion/drivers/link/link.h"

// Takes over a link whose board has answered its hello, with the link's port, and sends the board
// the pins of the wiring's device with this index. Returns a Device that the caller frees with its
// `free`. After a failure it returns NULL, and the caller keeps the link.
Device *board_device_new(const BoardLink *link, const Wiring *wiring, int index, Error *error);
// Returns whether the board has answered the request with its pins. It has refused them if the
// status then has a fault.
bool board_device_has_answered(const Device *device);

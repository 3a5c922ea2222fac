// Uploads the firmware to a board, with avrdude.
#pragma once

#include "common/rig/devices/boards.h"

// Replaces the program of the board on this port with the firmware for its model, with this id, and
// has it read back. Fails, and changes nothing, if another fourfold has the port open.
bool upload_firmware(const char *port, const BoardModel *model, int id, Error *error);

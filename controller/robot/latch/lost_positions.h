// Carries a loss of the motors' positions from the hardware into the latch.
#pragma once

#include "controller/robot/latch/latch.h"
#include "motion/drivers/hardware/hardware.h"

// Latches an emergency stop, or any other loss of the positions, that the hardware has seen, so
// that the next command knows of it. Returns whether there was one that the latch did not have yet.
bool lost_positions_latch(Hardware *hardware, Latch *latch);

// Sets the chip's pins up as the host asks.
#pragma once

#include "motion/firmware/board.h"

extern const BoardHardware AVR_HARDWARE;

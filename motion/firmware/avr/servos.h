// The pulses of a board's servos, from Timer 1 of an AVR.
#pragma once

#include "motion/firmware/board.h"

// Ends every servo's pulses, after any that are under way.
void servos_stop(void);
// Starts the timer, if the configuration has servos. None has pulses until its position is set.
// Returns false if the frame is too short or too long. The servos must be stopped.
bool servos_start(const BoardConfig *config);
// Brings a pulse up to date, if one is about to begin. Call it within a tick, every 200
// microseconds. The main loop can be too busy to do that in time.
void servos_refresh(const Board *board);

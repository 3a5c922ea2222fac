// The pins that a board reads: digital ones, and analogue ones that have a threshold.
#pragma once

#include "motion/firmware/avr/chip.h"
#include "motion/firmware/board.h"

// Forgets every pin. An input has its level in `inactive` until it has been read. Ticks must be
// held, as for the next two.
void inputs_clear(PinSet inactive);
// Gives an input the pin with this mask on this port. Returns false if there is no such input.
bool inputs_add_digital(const BoardPin *pin, uint8_t port, uint8_t mask);
// Gives an input an analogue pin. Returns false if there is no such input, or no such pin.
bool inputs_add_analogue(const BoardPin *pin);
// Reads the digital inputs, and gives the engine the levels of all. Call it within a tick.
void inputs_sample(Engine *engine);
// Reads the next analogue input, if there is one. Call it within a tick.
void inputs_convert(Board *board);

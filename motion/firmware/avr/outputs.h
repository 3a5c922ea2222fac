// The pins that a board drives. Those functions that write to pins are for use within a tick.
#pragma once

#include "motion/firmware/avr/chip.h"
#include "motion/firmware/engine.h"

// The pin of each output. Output n has the pulses of channel n.
extern PortPin output_pins[OUTPUTS];

// Forgets every pin. `enable` is the output that may have several pins. Ticks must be held.
void outputs_clear(PinSet enable);
// Gives an output the pin with this mask on this port, and makes the pin inactive. Returns false if
// there is no such output. Ticks must be held.
bool outputs_add(const BoardPin *pin, uint8_t port, uint8_t mask);
// Begins or ends a step pulse on these channels.
void outputs_toggle_steps(StepPins steps);
// Makes these direction, enable and signal outputs active, and the others inactive.
void outputs_write(PinSet levels);

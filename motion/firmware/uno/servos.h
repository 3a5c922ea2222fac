// The pulses of up to eight servos, from Timer 1 of an AVR.
#pragma once

#include <stdint.h>

enum { SERVOS = 8 };

// Starts the timer. No servo has pulses yet.
void servos_start(void);
// Ends every servo's pulses, and waits for one that is under way.
void servos_switch_off(void);
// Gives a servo that is switched off its pin: a PIN register, and the bit that toggles it there.
void servos_set_pin(uint8_t servo, volatile uint8_t *toggle, uint8_t mask);
// Returns the servo whose pulse begins next.
uint8_t servos_next(void);
// Switches a servo on, with this pulse in microseconds.
void servos_set_pulse(uint8_t servo, uint16_t pulse_us);

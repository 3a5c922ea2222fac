// The servos take turns. Each has 2.5 ms of every 20 ms, or a little more for the longest pulses.
#include "motion/firmware/uno/servos.h"

#include <avr/interrupt.h>
#include <stdbool.h>
#include <util/atomic.h>
#include <util/delay.h>

enum { TURN_US = 2500, PAUSE_US = 50, COUNTS_PER_US = F_CPU / 8 / 1000000 };

typedef struct {
    volatile uint8_t *toggle;
    uint8_t mask;
    bool is_on;
    uint16_t pulse_us;
} ServoOutput;

static volatile ServoOutput servos[SERVOS];
static volatile uint8_t next; // the servo whose turn comes next

// Both edges of a pulse are made by the same first statement, so they are equally late.
ISR(TIMER1_COMPA_vect)
{
    static volatile uint8_t *toggle = &PIND;
    static uint8_t mask; // 0 if the servo has no pulses
    static uint16_t high_us; // 0 between pulses
    *toggle = mask;
    const volatile ServoOutput *servo = &servos[next];
    if (high_us) {
        OCR1A = COUNTS_PER_US * (high_us < TURN_US - PAUSE_US ? TURN_US - high_us : PAUSE_US) - 1;
        high_us = 0;
        toggle = servo->is_on ? servo->toggle : &PIND;
        mask = servo->is_on ? servo->mask : 0;
    } else {
        high_us = mask ? servo->pulse_us : TURN_US / 2;
        OCR1A = COUNTS_PER_US * high_us - 1;
        next = (uint8_t)(next + 1) % SERVOS;
    }
}

void servos_start(void)
{
    TCCR1B = _BV(WGM12) | _BV(CS11);
    OCR1A = COUNTS_PER_US * TURN_US - 1;
    TIMSK1 = _BV(OCIE1A);
}

void servos_switch_off(void)
{
    for (uint8_t servo = 0; servo < SERVOS; servo++)
        servos[servo].is_on = false;
    _delay_ms(5); // a pause and a pulse that the interrupt has already taken
}

void servos_set_pin(uint8_t servo, volatile uint8_t *toggle, uint8_t mask)
{
    servos[servo].toggle = toggle;
    servos[servo].mask = mask;
}

uint8_t servos_next(void)
{
    return next;
}

void servos_set_pulse(uint8_t servo, uint16_t pulse_us)
{
    ATOMIC_BLOCK(ATOMIC_FORCEON)
    {
        servos[servo].pulse_us = pulse_us;
    }
    servos[servo].is_on = true;
}

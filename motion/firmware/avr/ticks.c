// The AVR's side of the critical section against the engine's ticks.
#include "motion/firmware/ticks.h"

#include <avr/interrupt.h>

void (*ticks_run_due)(void);

void ticks_hold(void)
{
    TICKS_ARE_HELD = 1;
    __asm__ volatile("" ::: "memory");
}

void ticks_release(void)
{
    cli();
    TICKS_ARE_HELD = 0;
    if (TICKS_DUE)
        ticks_run_due();
    sei();
}

// The AVR's side of the critical section against the engine's ticks.
#include "motion/firmware/ticks.h"

#include <avr/interrupt.h>

TickLock tick_lock;

void ticks_hold(void)
{
    tick_lock.is_held = true;
    __asm__ volatile("" ::: "memory");
}

void ticks_release(void)
{
    cli();
    tick_lock.is_held = false;
    if (tick_lock.due)
        tick_lock.run_due();
    sei();
}

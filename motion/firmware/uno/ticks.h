// Holds off the tick interrupt alone, so that servo pulses and received bytes are not delayed.
#pragma once

#include <avr/io.h>

static inline void ticks_hold(void)
{
    TIMSK2 = 0;
    __asm__ volatile("" ::: "memory");
}

static inline void ticks_release(void)
{
    __asm__ volatile("" ::: "memory");
    TIMSK2 = _BV(OCIE2A);
}

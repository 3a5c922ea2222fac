// A critical section against the engine's ticks alone. Other interrupts stay on, so that servo
// pulses and received bytes are not delayed. It delays steps, so keep it short.
#pragma once

#ifdef __AVR__
#include <avr/io.h>

// What the timer's interrupt shares with the functions below. Two spare registers of the chip say
// whether a tick must not begin now (1 or 0), and count the ticks that have not run yet.
#define TICKS_ARE_HELD GPIOR0
#define TICKS_DUE GPIOR1
// Runs those ticks. It is called with interrupts off.
extern void (*ticks_run_due)(void);

// Keeps ticks from running until ticks_release. The two do not nest.
void ticks_hold(void);
// Lets ticks run again, and first runs any that fell due meanwhile.
void ticks_release(void);
#else
// Does nothing, since on a computer the ticks run on the same thread as the requests.
static inline void ticks_hold(void)
{
}

// Does nothing either.
static inline void ticks_release(void)
{
}
#endif

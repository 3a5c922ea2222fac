// A critical section against the engine's ticks alone. Other interrupts stay on, so that servo
// pulses and received bytes are not delayed. It delays steps, so keep it short.
#pragma once

#ifdef __AVR__
#include <stdbool.h>
#include <stdint.h>

// What the timer's interrupt shares with the functions below.
typedef struct {
    volatile bool is_held; // a tick must not begin now
    volatile uint8_t due; // ticks that have not run yet
    void (*run_due)(void); // runs those; it is called with interrupts off
} TickLock;
extern TickLock tick_lock;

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

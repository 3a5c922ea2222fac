// A critical section against the engine's ticks alone. Other interrupts stay on, so that servo
// pulses and received bytes are not delayed. It delays steps, so keep it short.
#pragma once

#ifdef __AVR__
// Keeps ticks from running until ticks_release. The two do not nest.
void ticks_hold(void);
// Lets ticks run again, and first runs any that fell due meanwhile.
void ticks_release(void);
#else
// On a computer the ticks run on the same thread as the requests.
static inline void ticks_hold(void)
{
}

static inline void ticks_release(void)
{
}
#endif

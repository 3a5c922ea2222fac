// Holds off the ticks alone, so that servo pulses and received bytes are not delayed.
#pragma once

void ticks_hold(void);
// Makes up for a tick that fell due meanwhile.
void ticks_release(void);

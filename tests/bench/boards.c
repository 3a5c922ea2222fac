// Prints how closely `revenger` on three simulated boards keeps to ten plans of 45 turns. It prints
// one line without overlap and one with it: the percent lost beyond the confirmations, the percent
// lost in all, and the mean milliseconds of a confirmation. Run it from the root of the checkout.
#include "tests/support/board_timing.h"

#include <stdio.h>

int main(void)
{
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        BoardTiming sum = {0};
        for (uint64_t seed = 0; seed < 10; seed++) {
            const BoardTiming one = board_timing_measure(45, overlaps, USB_PROMPT, seed);
            sum.planned_ms += one.planned_ms;
            sum.real_ms += one.real_ms;
            sum.handovers += one.handovers;
            sum.confirming_ms += one.confirming_ms;
        }
        printf("%f %f %f\n", board_timing_lost_percent(&sum),
               100 * (sum.real_ms / sum.planned_ms - 1), sum.confirming_ms / sum.handovers);
    }
    return 0;
}

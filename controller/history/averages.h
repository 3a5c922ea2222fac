// Averages by the rules of the World Cube Association.
#pragma once

#include <stdint.h>

enum { RESULT_DNF = INT32_MAX, AVERAGE_LONGEST = 12 };

// Times are cut to hundredths, the best and the worst are dropped, and the mean of the rest is
// rounded to a hundredth. A DNF is the worst, and a second makes the average one. In milliseconds.
int32_t average_of(const int32_t *results_ms, int count);

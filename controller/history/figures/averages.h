// Averages by the rules of the World Cube Association.
#pragma once

#include <stdint.h>

enum { RESULT_DNF = INT32_MAX, AVERAGE_LONGEST = 12 };

// Returns the average in milliseconds, or RESULT_DNF. Times are cut to hundredths, the best and the
// worst are dropped, and the mean of the rest is rounded to a hundredth. One DNF counts as the
// worst time, and two make the average a DNF.
int32_t average_of(const int32_t *results_ms, int count);

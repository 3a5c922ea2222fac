// Confidence intervals, at 95%, for mean times and failure rates, and for their differences.
#pragma once

#include <stdint.h>

// An estimate with its interval. What cannot be estimated from so few results is NAN.
typedef struct {
    double value, low, high;
} Estimate;

// Measurements, by their sums.
typedef struct {
    int64_t count;
    double sum, sum_of_squares;
} SampleSums;

// So many events in so many trials.
typedef struct {
    int64_t events, trials;
} Proportion;

// Returns the mean, with Student's interval.
Estimate uncertainty_of_mean(SampleSums sample);
// Returns the second mean less the first, with Welch's interval.
Estimate uncertainty_of_mean_difference(SampleSums first, SampleSums second);
// Returns the rate, with Wilson's score interval.
Estimate uncertainty_of_rate(Proportion proportion);
// Returns the second rate less the first, with Newcombe's hybrid score interval.
Estimate uncertainty_of_rate_difference(Proportion first, Proportion second);

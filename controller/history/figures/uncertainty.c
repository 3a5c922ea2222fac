// Student's, Welch's, Wilson's and Newcombe's intervals. The last two hold even with no events.
#include "controller/history/figures/uncertainty.h"

#include <math.h>

static const double CONFIDENCE = 0.95;
static const double NORMAL_QUANTILE = 1.959964; // for that confidence

enum { INTEGRATION_STEPS = 2000, DEGREES_MAX = 1000 };

// Returns the t for which Student's distribution has the confidence between -t and t. With
// t = sqrt(degrees) tan(angle), its density over the angle is cos(angle) ^ (degrees - 1).
static double student_quantile(double degrees)
{
    if (degrees > DEGREES_MAX)
        return NORMAL_QUANTILE;
    const double step = M_PI / 2 / INTEGRATION_STEPS;
    double areas[INTEGRATION_STEPS + 1] = {0};
    for (int i = 0; i < INTEGRATION_STEPS; i++)
        areas[i + 1] = areas[i] + pow(cos((i + 0.5) * step), degrees - 1);
    const double wanted = CONFIDENCE * areas[INTEGRATION_STEPS];
    int i = 0;
    while (areas[i + 1] < wanted)
        i++;
    return sqrt(degrees) * tan((i + (wanted - areas[i]) / (areas[i + 1] - areas[i])) * step);
}

static double mean_of(SampleSums sample)
{
    return sample.count ? sample.sum / (double)sample.count : NAN;
}

// The sample must have two measurements or more.
static double variance_of_mean(SampleSums sample)
{
    const double count = (double)sample.count;
    return fmax(0, sample.sum_of_squares - sample.sum * sample.sum / count) / (count - 1) / count;
}

static Estimate within(double value, double margin)
{
    return (Estimate){value, value - margin, value + margin};
}

Estimate uncertainty_of_mean(SampleSums sample)
{
    if (sample.count < 2)
        return within(mean_of(sample), NAN);
    return within(mean_of(sample),
                  student_quantile((double)sample.count - 1) * sqrt(variance_of_mean(sample)));
}

Estimate uncertainty_of_mean_difference(SampleSums first, SampleSums second)
{
    const double difference = mean_of(second) - mean_of(first);
    if (first.count < 2 || second.count < 2)
        return within(difference, NAN);
    const double one = variance_of_mean(first);
    const double other = variance_of_mean(second);
    const double both = one + other;
    if (both == 0)
        return within(difference, 0);
    const double degrees =
        both * both /
        (one * one / ((double)first.count - 1) + other * other / ((double)second.count - 1));
    return within(difference, student_quantile(degrees) * sqrt(both));
}

Estimate uncertainty_of_rate(Proportion proportion)
{
    if (!proportion.trials)
        return within(NAN, NAN);
    const double trials = (double)proportion.trials;
    const double rate = (double)proportion.events / trials;
    const double weight = NORMAL_QUANTILE * NORMAL_QUANTILE / trials;
    const double centre = (rate + weight / 2) / (1 + weight);
    const double margin = sqrt(weight * (rate * (1 - rate) + weight / 4)) / (1 + weight);
    return (Estimate){rate, proportion.events ? centre - margin : 0,
                      proportion.events < proportion.trials ? centre + margin : 1};
}

Estimate uncertainty_of_rate_difference(Proportion first, Proportion second)
{
    const Estimate one = uncertainty_of_rate(first);
    const Estimate other = uncertainty_of_rate(second);
    const double difference = other.value - one.value;
    return (Estimate){difference, difference - hypot(other.value - other.low, one.high - one.value),
                      difference + hypot(other.high - other.value, one.value - one.low)};
}

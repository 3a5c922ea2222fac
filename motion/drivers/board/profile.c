// Fits a trapezoid to a board's slices.
//
// Each slice gets the speed that the trapezoid has in the slice's middle. On a ramp that is its
// mean speed, so the motor is on the segment's path wherever two slices meet, although the segment
// starts and ends inside slices. What the slices miss at the corners is made up by scaling all of
// the speeds alike.
#include "motion/drivers/board/profile.h"

#include <math.h>

static const double STEP = 0x1p32; // in the unit of a speed, times ticks
// Past this much, a very short or steep segment gets another slice instead of more speed.
static const double SCALE_MOST = 1.02;

static uint32_t falling_slices(const SpeedProfile *profile)
{
    return profile->fall ? (profile->fall - 1) / profile->change + 1 : 0;
}

uint32_t profile_ticks(const SpeedProfile *profile)
{
    return SLICE_TICKS * (profile->slices + falling_slices(profile));
}

// Returns the sum of `count` speeds that differ by `change`.
static double series(double first, double change, double count)
{
    return count * (first + change * (count - 1) / 2);
}

static double steps_of(const SpeedProfile *profile)
{
    const double change = profile->change;
    const double rising = fmin(profile->slices, ceil((profile->top - profile->first) / change));
    const double speeds = series(profile->first, change, rising) +
                          (profile->slices - rising) * profile->top +
                          series(profile->fall, -change, falling_slices(profile));
    return speeds * SLICE_TICKS / STEP;
}

static uint32_t speed_of(double speed)
{
    return (uint32_t)fmax(1, fmin(SPEED_MOST, ceil(speed)));
}

static SpeedProfile scaled(const SpeedProfile *profile, double scale)
{
    return (SpeedProfile){.first = speed_of(scale * profile->first),
                          .top = speed_of(scale * profile->top),
                          .fall = profile->fall ? speed_of(scale * profile->fall) : 0,
                          .change = speed_of(scale * profile->change),
                          .slices = profile->slices};
}

static SpeedProfile sampled(int steps, double duration, double ramp, double delay)
{
    const double first_middle = delay + SLICE_TICKS / 2.0;
    const double top = fmin(steps * STEP / fmax(1, duration - ramp), SPEED_MOST / 1.1);
    const double acceleration = top / fmax(1, ramp);
    const double slices = fmax(1, ceil((duration - ramp - first_middle) / SLICE_TICKS));
    const double fall = acceleration * (duration - first_middle - slices * SLICE_TICKS);
    return (SpeedProfile){.first = speed_of(fmin(top, acceleration * first_middle)),
                          .top = speed_of(top),
                          .fall = fall > 0 ? speed_of(fmin(top, fall)) : 0,
                          .change = speed_of(fmin(top, acceleration * SLICE_TICKS)),
                          .slices = (uint32_t)slices};
}

SpeedProfile profile_fit(int steps, double duration, double ramp, double delay)
{
    SpeedProfile profile = sampled(steps, duration, steps ? ramp : 0, delay);
    if (!steps)
        return profile;
    while (SCALE_MOST * steps_of(&profile) < steps)
        profile.slices++;
    const double scale = steps / steps_of(&profile);
    // Rounding can leave the sum a little short, and it must not be.
    SpeedProfile fitted = scaled(&profile, scale);
    for (int bits = 30; steps_of(&fitted) < steps; bits--)
        fitted = scaled(&profile, scale * (1 + ldexp(1, -bits)));
    return fitted;
}

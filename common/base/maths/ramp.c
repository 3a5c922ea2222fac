// The arithmetic of trapezoidal moves. A move that takes time T, with ramps of r at acceleration a,
// cruises at speed a r and covers a r (T - r) steps.
#include "common/base/maths/ramp.h"

#include <math.h>

double ramp_least_seconds(double steps, double speed, double acceleration)
{
    if (acceleration == 0)
        return steps / speed;
    const double top_speed = fmin(speed, sqrt(steps * acceleration));
    return top_speed > 0 ? steps / top_speed + top_speed / acceleration : 0;
}

double ramp_seconds(double steps, double seconds, double acceleration)
{
    return acceleration == 0
               ? 0
               : (seconds - sqrt(fmax(0, seconds * seconds - 4 * steps / acceleration))) / 2;
}

double ramp_time_at(double steps, double seconds, double acceleration, double part)
{
    if (part > steps / 2)
        return seconds - ramp_time_at(steps, seconds, acceleration, steps - part);
    const double ramp = ramp_seconds(steps, seconds, acceleration);
    const double speed = steps / (seconds - ramp);
    return part < speed * ramp / 2 ? sqrt(2 * part * ramp / speed) : part / speed + ramp / 2;
}

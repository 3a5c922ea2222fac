// The arithmetic of braking.
//
// A joint on the path x(c), where the clock c has the rate r, accelerates by x'' r^2 + x' r'. The
// worst case is a motor at its top speed that enters its last ramp, of length R, at u = t/T. It is
// asked for (1 - u^2)^2 + 2uR/T times its usual acceleration. With T = 2R that is at most 1.13.
#include "motion/timeline/braking.h"

#include "common/base/clock.h"

#include <math.h>
#include <stdlib.h>

// A short move has no time to reach the motor's top speed.
static double longest_ramp_seconds(const RigMotor *motor)
{
    const double travel_steps =
        motor->layers ? abs(motor->depth[motor->layers] - motor->depth[0]) : motor->steps_per_turn;
    return fmin((double)motor->speed / motor->acceleration,
                sqrt(travel_steps / motor->acceleration));
}

int64_t braking_duration_ns(const Wiring *wiring)
{
    double ramp_seconds = 0;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++)
        if (!motor->is_servo && motor->acceleration > 0)
            ramp_seconds = fmax(ramp_seconds, longest_ramp_seconds(motor));
    return (int64_t)ceil(2000 * ramp_seconds - 1e-9) * NS_PER_MS;
}

int64_t braking_clock_ns(const Braking *braking, int64_t time_ns)
{
    if (time_ns <= braking->start_ns)
        return time_ns;
    if (!braking->duration_ns)
        return braking->start_ns;
    const double duration_ns = (double)braking->duration_ns;
    const double share = fmin(1, (double)(time_ns - braking->start_ns) / duration_ns);
    return braking->start_ns + llround(duration_ns * (share - share * share * share / 3));
}

bool braking_drops(const Braking *braking, const Segment *segment)
{
    return segment->start_ns >= braking->start_ns;
}

double braking_steps_at(const Braking *braking, const Segment *segment, int64_t time_ns)
{
    if (braking_drops(braking, segment))
        return segment->from_steps;
    return segment_steps_at(segment, braking_clock_ns(braking, time_ns));
}

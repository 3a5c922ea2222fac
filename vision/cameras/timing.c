// Estimates the start of a frame's exposure from its time stamp, and sets the timeouts of cameras.
#include "vision/cameras/timing.h"

enum { TIMEOUT_MS = 2000, TIMEOUT_PERIODS = 5, UNSTAMPED_PERIODS = 2 };

// libcamera documents CLOCK_BOOTTIME, but most of its pipelines pass on V4L2's monotonic stamp.
// After a long suspension only one of the two makes sense; after a short one, take the earlier.
static int64_t stamp_ns(const FrameTimes *times)
{
    int64_t stamp = times->sensor_ns;
    if (stamp > times->arrival_ns || times->suspended_ns < NS_PER_SECOND)
        stamp -= times->suspended_ns;
    const bool usable = times->sensor_ns > 0 && stamp <= times->arrival_ns;
    return usable ? stamp : times->arrival_ns - UNSTAMPED_PERIODS * times->period_ns;
}

// The stamp is documented as the first row's exposure, but drivers take it at the start or the end
// of the readout. A readout lasts a period at most, and so does an exposure.
int64_t timing_exposure_start_ns(const FrameTimes *times)
{
    return stamp_ns(times) - times->period_ns -
           (times->exposure_ns > 0 ? times->exposure_ns : times->period_ns);
}

int64_t timing_suspended_ns(void)
{
    struct timespec boot;
    clock_gettime(CLOCK_BOOTTIME, &boot);
    const int64_t ahead_ns = boot.tv_sec * NS_PER_SECOND + boot.tv_nsec - clock_real_ns();
    return ahead_ns > 0 ? ahead_ns : 0;
}

int64_t timing_period_ns(const RigCamera *settings)
{
    return NS_PER_SECOND / settings->fps;
}

int64_t timing_timeout_ns(const RigCamera *settings)
{
    const int64_t periods_ns = TIMEOUT_PERIODS * timing_period_ns(settings);
    return periods_ns > TIMEOUT_MS * NS_PER_MS ? periods_ns : TIMEOUT_MS * NS_PER_MS;
}

int64_t timing_deadline_ns(const RigCamera *settings, int64_t time_ns)
{
    const int64_t now_ns = clock_real_ns();
    return (time_ns > now_ns ? time_ns : now_ns) + timing_timeout_ns(settings);
}

// Real and virtual time.
#include "common/base/clock.h"

#include <errno.h>

void clock_init(Clock *clock, bool is_virtual)
{
    clock->is_virtual = is_virtual;
    atomic_init(&clock->virtual_ns, 0);
}

int64_t clock_real_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t clock_now_ns(const Clock *clock)
{
    return clock->is_virtual ? atomic_load(&clock->virtual_ns) : clock_real_ns();
}

void clock_wait_until(Clock *clock, int64_t time_ns)
{
    if (clock->is_virtual) {
        int64_t now = atomic_load(&clock->virtual_ns);
        while (now < time_ns && !atomic_compare_exchange_weak(&clock->virtual_ns, &now, time_ns)) {
        }
        return;
    }
    const struct timespec until = clock_to_timespec(time_ns);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
    }
}

struct timespec clock_to_timespec(int64_t time_ns)
{
    return (struct timespec){.tv_sec = (time_t)(time_ns / NS_PER_SECOND),
                             .tv_nsec = (long)(time_ns % NS_PER_SECOND)};
}

double clock_to_ms(int64_t span_ns)
{
    const int64_t microseconds = (span_ns + 500) / 1000;
    return (double)microseconds / 1000;
}

// The clock that every part shares: the monotonic one, or a virtual one whose waits jump ahead.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

typedef struct {
    bool is_virtual;
    _Atomic int64_t virtual_ns;
} Clock;

// Starts a clock. A virtual one starts at 0, and moves only when something waits on it.
void clock_init(Clock *clock, bool is_virtual);
// Returns the clock's time. Any thread may ask.
int64_t clock_now_ns(const Clock *clock);
// Waits until the clock reaches that time. A virtual clock jumps there at once, but never back.
void clock_wait_until(Clock *clock, int64_t time_ns);

// Returns the time of the system's monotonic clock, for timing work that is no part of an attempt.
int64_t clock_real_ns(void);
// Returns the time as a timespec.
struct timespec clock_to_timespec(int64_t time_ns);
// Returns the span in milliseconds, rounded to a microsecond.
double clock_to_ms(int64_t span_ns);

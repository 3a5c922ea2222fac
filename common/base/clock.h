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

void clock_init(Clock *clock, bool is_virtual);
int64_t clock_now_ns(const Clock *clock);
void clock_wait_until(Clock *clock, int64_t time_ns);

// The monotonic clock, for timing work that is no part of an attempt.
int64_t clock_real_ns(void);
struct timespec clock_to_timespec(int64_t time_ns);
// Rounded to a microsecond.
double clock_to_ms(int64_t span_ns);

// Tests of waiting on the real and the virtual clock.
#include "common/base/clock.h"
#include "tests/support/support.h"

TEST(a_virtual_wait_jumps_ahead_and_never_back)
{
    Clock clock;
    clock_init(&clock, true);
    clock_wait_until(&clock, 3600 * NS_PER_SECOND);
    clock_wait_until(&clock, NS_PER_SECOND);
    assert_int_equal(clock_now_ns(&clock), 3600 * NS_PER_SECOND);
}

TEST(a_real_wait_never_ends_early)
{
    Clock clock;
    clock_init(&clock, false);
    const int64_t until = clock_now_ns(&clock) + 3 * NS_PER_MS;
    clock_wait_until(&clock, until);
    assert_true(clock_now_ns(&clock) >= until);
}

RUN_TESTS(CASE(a_virtual_wait_jumps_ahead_and_never_back), CASE(a_real_wait_never_ends_early))

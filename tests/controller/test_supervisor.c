// Tests of the supervisor's watchdog.
#include "controller/robot/supervisor.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

// Waits for one batch, and returns how many seconds the watchdog allowed for that.
static int64_t seconds_allowed_for_wait(Supervisor *supervisor)
{
    const int64_t before_ns = clock_real_ns();
    assert_ok(supervisor->driver.wait(&supervisor->driver, &(DriverReport){0}, &error));
    return (atomic_load(&supervisor->watchdog_ns) - before_ns) / NS_PER_SECOND;
}

TEST(the_watchdog_allows_for_all_that_is_queued_and_for_nothing_that_is_over)
{
    enum { BATCHES = 12, EACH_S = 10 };
    const Rig rig = rig_named("direct");
    const Cube cube = cube_solved(3);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Supervisor supervisor;
    supervisor_init(&supervisor);
    supervisor_attach(&supervisor, twin_driver(bench->twin), &bench->clock);
    for (int i = 0; i < BATCHES; i++) {
        const Segment step = {.from_steps = i,
                              .target_steps = i + 1,
                              .start_ns = NS_PER_SECOND * i * EACH_S,
                              .duration_ns = NS_PER_MS};
        const Batch batch = {
            .count = 1, .segments = {step}, .settle_ns = EACH_S * NS_PER_SECOND - NS_PER_MS};
        assert_ok(supervisor.driver.submit(&supervisor.driver, &batch, &error));
    }
    // That is four times the motion, and 20 s.
    for (int left = BATCHES; left > 0; left--)
        assert_int_equal((seconds_allowed_for_wait(&supervisor) - 20) / 4 / EACH_S, left);
    supervisor_release(&supervisor);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(the_watchdog_allows_for_all_that_is_queued_and_for_nothing_that_is_over))

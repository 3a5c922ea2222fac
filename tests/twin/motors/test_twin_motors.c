// Tests the twin's driver.
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <unistd.h>

static void *stop_soon(void *driver)
{
    usleep(20000);
    ((Driver *)driver)->stop(driver, "another thread");
    return NULL;
}

TEST(on_the_real_clock_a_stop_ends_a_wait)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    Clock clock;
    clock_init(&clock, false);
    Twin *twin = twin_new(&rig, &clock, &cube, 0, &error);
    Driver *driver = twin_driver(twin);
    assert_ok(driver->submit(driver,
                             &(Batch){.count = 1,
                                      .segments = {{.joint = joint_of_slide(ARM_F),
                                                    .duration_ns = 3600 * NS_PER_SECOND}}},
                             &error));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, stop_soon, driver), 0);
    DriverReport report;
    assert_refused(driver->wait(driver, &report, &error), "stopped: another thread");
    pthread_join(thread, NULL);
    twin_free(twin);
}

RUN_TESTS(CASE(on_the_real_clock_a_stop_ends_a_wait))

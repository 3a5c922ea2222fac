// Tests of the timeline, on the twin's driver.
#include "motion/timeline/timeline.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

#include <math.h>

enum { F_SLIDE = 5, B_SLIDE = 7 };

static BenchRig *start(Timeline *timeline)
{
    const Rig rig = rig_named("sprint");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    timeline_init(timeline, &bench->rig, twin_driver(bench->twin),
                  (const int32_t[JOINT_COUNT]){0, 186, 0, 186, 0, 186, 0, 186});
    return bench;
}

static BatchList slide(int joint, int32_t from, int32_t to)
{
    BatchList list = {
        1, .batches = {{1, .segments = {{joint, from, to, .duration_ns = 120 * NS_PER_MS}}}}};
    segment_set_ramp(list.batches[0].segments, 60000);
    return list;
}

TEST(a_segment_reaches_each_step_at_the_time_that_it_gives_for_it)
{
    for (int acceleration = 0; acceleration < 200000; acceleration += 56000) {
        Segment segment = {.from_steps = 30,
                           .target_steps = -170,
                           .start_ns = 5000,
                           .duration_ns = 120 * NS_PER_MS};
        segment_set_ramp(&segment, acceleration);
        for (int32_t steps = 0; steps <= 200; steps++)
            assert_true(fabs(segment_steps_at(&segment, segment_time_at_ns(&segment, steps)) -
                             (30 - steps)) < 1e-4);
    }
}

TEST(motion_starts_now_and_anyone_can_ask_where_a_joint_is)
{
    Timeline timeline;
    BenchRig *bench = start(&timeline);
    clock_wait_until(&bench->clock, 1000 * NS_PER_MS);
    const BatchList out = slide(F_SLIDE, 186, 0);
    const BatchList other = slide(B_SLIDE, 186, 0);
    const BatchList in = slide(F_SLIDE, 0, 118);
    assert_ok(timeline_send(&timeline, &out, 0, &error));
    assert_ok(timeline_send(&timeline, &other, 20 * NS_PER_MS, &error));
    assert_ok(timeline_send(&timeline, &in, 0, &error));
    assert_int_equal(timeline_end_ns(&timeline), 1340 * NS_PER_MS);
    static const struct {
        int joint, ms, steps;
    } places[] = {{F_SLIDE, 1000, 186}, {F_SLIDE, 1010, 183}, {F_SLIDE, 1060, 93},
                  {B_SLIDE, 1100, 186}, {B_SLIDE, 1160, 93},  {F_SLIDE, 1200, 0},
                  {F_SLIDE, 1280, 59},  {F_SLIDE, 9000, 118}, {1, 1100, 186}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_int_equal(
            lround(timeline_steps_at(&timeline, places[i].joint, places[i].ms * NS_PER_MS)),
            places[i].steps);
    DriverReport report;
    assert_ok(timeline_wait_one(&timeline, &report, &error));
    assert_ok(timeline_wait_one(&timeline, &report, &error));
    assert_int_equal(report.start_ns, 1100 * NS_PER_MS);
    assert_ok(timeline_wait_all(&timeline, &error));
    assert_int_equal(lround(timeline_steps_at(&timeline, F_SLIDE, 1340 * NS_PER_MS)), 118);
    bench_rig_free(bench);
}

TEST(a_joint_s_place_allows_for_the_delay_of_batches_that_were_put_off)
{
    Timeline timeline;
    BenchRig *bench = start(&timeline);
    const BatchList lists[] = {slide(F_SLIDE, 186, 0), slide(B_SLIDE, 186, 0),
                               slide(F_SLIDE, 0, 118)};
    assert_ok(timeline_send(&timeline, &lists[0], 0, &error));
    clock_wait_until(&bench->clock, 170 * NS_PER_MS); // the next is due at 120 ms
    assert_ok(timeline_send(&timeline, &lists[1], 0, &error));
    assert_ok(timeline_send(&timeline, &lists[2], 0, &error));
    assert_ok(timeline_wait_one(&timeline, &(DriverReport){0}, &error));
    assert_ok(timeline_wait_one(&timeline, &(DriverReport){0}, &error));
    assert_int_equal(lround(timeline_steps_at(&timeline, F_SLIDE, 350 * NS_PER_MS)), 59);
    bench_rig_free(bench);
}

TEST(a_refused_list_sends_nothing_and_changes_nothing)
{
    Timeline timeline;
    BenchRig *bench = start(&timeline);
    BatchList list = slide(F_SLIDE, 186, 0);
    const BatchList drop = slide(1, 186, 0);
    batch_list_append(&list, drop.batches);
    assert_refused(timeline_send(&timeline, &list, 0, &error), "no pair of arms");
    assert_refused(timeline_wait_one(&timeline, &(DriverReport){0}, &error), "no motion");
    assert_ok(timeline_send(&timeline, &drop, 0, &error));
    bench_rig_free(bench);
}

TEST(nothing_is_queued_behind_a_search_for_a_sensor)
{
    Timeline timeline;
    BenchRig *bench = start(&timeline);
    BatchList search = slide(F_SLIDE, 186, 0);
    const BatchList next = slide(F_SLIDE, 0, 118);
    search.batches[0].segments[0].seek = SEEK_HOME;
    assert_ok(timeline_send(&timeline, &search, 0, &error));
    assert_refused(timeline_send(&timeline, &next, 0, &error), "a search for a sensor");
    bench_rig_free(bench);
}

RUN_TESTS(CASE(a_segment_reaches_each_step_at_the_time_that_it_gives_for_it),
          CASE(motion_starts_now_and_anyone_can_ask_where_a_joint_is),
          CASE(a_joint_s_place_allows_for_the_delay_of_batches_that_were_put_off),
          CASE(a_refused_list_sends_nothing_and_changes_nothing),
          CASE(nothing_is_queued_behind_a_search_for_a_sensor))

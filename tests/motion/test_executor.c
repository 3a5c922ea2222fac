// Tests of the executor, on the twin.
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

#include <math.h>

static BenchRig *start_moves(const char *rig_name, const char *text, Plan *plan)
{
    const Rig rig = rig_named(rig_name);
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    const Moves *moves = moves_of(text);
    assert_ok(
        planner_plan(bench->planner, &bench->state, moves->turns, moves->count, plan, &error));
    return bench;
}

TEST(a_plan_with_one_bad_group_moves_nothing)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("quad", "R U F", &plan);
    plan.groups[plan.count - 1].actions[0].duration_ms = 1;
    assert_refused(executor_append(bench->executor, &plan, &error), "interlock");
    assert_ok(executor_wait_all(bench->executor, &error));
    assert_int_equal(clock_now_ns(&bench->clock), 0);
    plan_release(&plan);
    bench_rig_free(bench);
}

static Group undoing(Group group)
{
    for (Action *action = group.actions; action < group.actions + group.count; action++)
        *action =
            (Action){action->joint, action->to, action->from, .duration_ms = action->duration_ms};
    return group;
}

TEST(groups_not_yet_sent_can_be_replaced)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("quad", "Rw2 U F D", &plan);
    assert_ok(executor_append(bench->executor, &plan, &error));
    // The driver now has a regrip, the turn of 120 ms, and the next regrip. Undo the last two.
    Group undo[] = {undoing(plan.groups[2]), undoing(plan.groups[1])};
    Group hasty = undo[0];
    hasty.actions[0].duration_ms = 1;
    assert_refused(executor_replace_unsent(bench->executor, &(Plan){&hasty, 1, 1}, &error),
                   "interlock");
    assert_int_equal(executor_unfinished(bench->executor), plan.count);
    assert_ok(executor_replace_unsent(bench->executor, &(Plan){undo, 2, 2}, &error));
    assert_ok(executor_wait_all(bench->executor, &error));
    size_t count = 0;
    const LoggedGroup *log = executor_log(bench->executor, &count);
    assert_int_equal(count, 5);
    assert_int_equal(log[3].start_ns, log[2].end_ns);
    const Cube cube = twin_cube(bench->twin);
    assert_true(cube_is_solved(&cube));
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(a_stop_fails_the_wait_with_its_first_reason_and_is_latched)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("quad", "R U F", &plan);
    Driver *driver = twin_driver(bench->twin);
    assert_ok(executor_append(bench->executor, &plan, &error) &&
              executor_wait_one(bench->executor, &error));
    driver->stop(driver, "the button");
    driver->stop(driver, "something later");
    assert_refused(executor_wait_all(bench->executor, &error), "stopped: the button");
    assert_refused(driver->submit(driver, &(Batch){0}, &error), "stopped: the button");
    plan_release(&plan);
    bench_rig_free(bench);
}

// Appends each group only when the executor wants it, and is late by so much after every wait.
static void feed_late(BenchRig *bench, const Plan *plan, int late_ms)
{
    size_t most_unfinished = 0;
    for (size_t next = 0; next < plan->count;) {
        if (executor_wants_more(bench->executor)) {
            Group alone = plan->groups[next++];
            alone.overlap_ms = 0; // as the first group of a plan has it
            assert_ok(executor_append(bench->executor, &(Plan){&alone, 1, 1}, &error));
            continue;
        }
        const size_t unfinished = executor_unfinished(bench->executor);
        most_unfinished = unfinished > most_unfinished ? unfinished : most_unfinished;
        const int64_t before_ns = clock_now_ns(&bench->clock);
        assert_ok(executor_wait_one(bench->executor, &error));
        if (clock_now_ns(&bench->clock) > before_ns) // it really waited
            clock_wait_until(&bench->clock, clock_now_ns(&bench->clock) + late_ms * NS_PER_MS);
    }
    assert_ok(executor_wait_all(bench->executor, &error));
    assert_in_range(most_unfinished, 3, 6);
}

TEST(groups_that_come_one_by_one_and_late_still_run_exactly_as_planned)
{
    static const char *const rigs[] = {"quad", "sprint", "direct"};
    for (size_t i = 0; i < COUNT_OF(rigs); i++) {
        Plan plan = {0};
        BenchRig *bench = start_moves(rigs[i], "R U2 F' D L2 B U' R2 F D'", &plan);
        feed_late(bench, &plan, EXECUTOR_LEAD_MS - 40);
        size_t count = 0;
        const LoggedGroup *log = executor_log(bench->executor, &count);
        assert_int_equal(count, plan.count);
        assert_int_equal(log[count - 1].end_ns, plan_ms(&plan) * NS_PER_MS);
        assert_int_equal(log[1].start_ns < log[0].end_ns, strcmp(rigs[i], "sprint") == 0);
        plan_release(&plan);
        bench_rig_free(bench);
    }
}

TEST(a_group_does_not_overlap_one_that_was_waited_for)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("sprint", "R", &plan);
    assert_true(plan.groups[1].overlap_ms > 0);
    for (size_t i = 0; i < 2; i++)
        assert_ok(executor_append(bench->executor, &(Plan){&plan.groups[i], 1, 1}, &error) &&
                  executor_wait_all(bench->executor, &error));
    const LoggedGroup *log = executor_log(bench->executor, &(size_t){0});
    assert_int_equal(log[1].start_ns, log[0].end_ns);
    assert_int_equal(log[1].group.overlap_ms, 0);
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(the_timeline_says_where_a_plan_will_have_a_joint)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("sprint", "Rw", &plan);
    assert_ok(executor_append(bench->executor, &plan, &error));
    // The turn of 50 steps runs from 81 ms to 157 ms.
    const Timeline *timeline = executor_timeline(bench->executor);
    const int joint = plan.groups[1].actions[0].joint;
    assert_int_equal(lround(fabs(timeline_steps_at(timeline, joint, 119 * NS_PER_MS))), 25);
    plan_release(&plan);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(the_timeline_says_where_a_plan_will_have_a_joint),
          CASE(a_plan_with_one_bad_group_moves_nothing), CASE(groups_not_yet_sent_can_be_replaced),
          CASE(a_stop_fails_the_wait_with_its_first_reason_and_is_latched),
          CASE(groups_that_come_one_by_one_and_late_still_run_exactly_as_planned),
          CASE(a_group_does_not_overlap_one_that_was_waited_for))

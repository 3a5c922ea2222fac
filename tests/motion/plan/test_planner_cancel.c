// Tests that planning ends when its thread is cancelled, but that a planner can still be made.
#include "common/base/cancel.h"
#include "motion/plan/planner.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

TEST(a_cancelled_thread_gets_a_planner_but_no_plan)
{
    const Rig rig = rig_named("quad");
    const Moves *moves = moves_of("R U F");
    RigState state = {mechanism_start_pose(&rig.kinematics), 0};
    Plan plan = {0};
    CancelToken token = {0};
    cancel_request(&token, &(Error){.kind = ERROR_CANCELLED, .message = "enough"});
    cancel_attach(&token);
    Planner *planner = planner_new(&rig.kinematics, &error);
    assert_ok(planner);
    assert_refused(planner_plan(planner, &state, moves->turns, moves->count, &plan, &error),
                   "enough");
    cancel_attach(NULL);
    assert_ok(planner_plan(planner, &state, moves->turns, moves->count, &plan, &error));
    plan_release(&plan);
    planner_free(planner);
}

RUN_TESTS(CASE(a_cancelled_thread_gets_a_planner_but_no_plan))

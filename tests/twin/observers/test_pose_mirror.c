// Tests of the pose mirror, on batches that overlap.
#include "motion/stops.h"
#include "motion/timeline/compile.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "twin/observers/pose_mirror.h"

// Submits the moves' plan from the starting pose, and returns the time that its keyframes last.
static int submit_moves(PoseMirror *mirror, const char *text, Plan *plan)
{
    const Rig *rig = mirror->rig;
    const Cube cube = cube_solved(rig->kinematics.size);
    const Moves *moves = moves_of(text);
    BenchRig *bench = bench_rig_new(rig, &cube, 0);
    Pose pose = bench->state.pose;
    assert_ok(
        planner_plan(bench->planner, &bench->state, moves->turns, moves->count, plan, &error));
    bench_rig_free(bench);
    pose_mirror_set_cube(mirror, &cube);
    int start_ms = 0;
    int shown_ms = 0;
    for (const Group *group = plan->groups; group < plan->groups + plan->count; group++) {
        BatchList list;
        assert_ok(compile_group(rig, &pose, group, 100, &list, &error));
        start_ms += group > plan->groups ? group_start_after_ms(group - 1, group) : 0;
        batch_list_shift(&list, start_ms * NS_PER_MS);
        const Keyframe keyframe = pose_mirror_submit(mirror, list.batches);
        const Action *action = group->actions;
        const JointMotion *track = &keyframe.joints[action->joint];
        assert_int_equal(shown_ms + track->start_ms + track->ms,
                         start_ms + action->delay_ms + action->duration_ms);
        shown_ms += keyframe.ms;
        group_apply(group, &pose);
    }
    return shown_ms;
}

TEST(keyframes_of_batches_that_overlap_keep_up_with_the_robot)
{
    const Rig rig = rig_named("sprint");
    PoseMirror mirror;
    Plan plan = {0};
    pose_mirror_init(&mirror, &rig);
    const int shown_ms = submit_moves(&mirror, "R U Fw2", &plan);
    assert_int_equal(shown_ms, plan_ms(&plan));
    plan_release(&plan);
}

// The joints are at 0 again after the last turn, but the cube is not as it was.
TEST(a_stop_takes_back_the_batches_that_had_not_begun)
{
    const Rig rig = rig_with_keys("direct", "[turn]\ntolerance_degrees = 20\n");
    PoseMirror mirror;
    Plan plan = {0};
    pose_mirror_init(&mirror, &rig);
    submit_moves(&mirror, "R U R' U'", &plan);
    const Keyframe still = pose_mirror_come_to_rest(&mirror, (const int32_t[JOINT_COUNT]){0});
    assert_true(cube_is_solved(&still.cube));
    plan_release(&plan);
}

TEST(a_stop_in_the_cut_of_a_corner_shows_the_first_turn_as_made)
{
    const Rig rig = rig_with_keys("direct", "[turn]\ntolerance_degrees = 20\n");
    PoseMirror mirror;
    Plan plan = {0};
    pose_mirror_init(&mirror, &rig);
    submit_moves(&mirror, "R U' F", &plan);
    const int32_t quarter = stops_steps(&rig, joint_of_wrist(ARM_R), 1);
    int32_t steps[JOINT_COUNT] = {0};
    steps[joint_of_wrist(ARM_R)] = quarter - quarter / 10;
    steps[joint_of_wrist(ARM_U)] = -quarter / 10;
    const Keyframe still = pose_mirror_come_to_rest(&mirror, steps);
    Cube expected = cube_solved(3);
    cube_turn(&expected, turn_make(FACE_R, 1, 1, 1));
    assert_true(cube_equals_up_to_colours(&still.cube, &expected));
    plan_release(&plan);
}

// The later moves leave R at a quarter turn, which is nearer than either end of the half turn.
TEST(a_stop_in_the_middle_of_a_half_turn_is_not_taken_for_a_later_pose)
{
    const Rig rig = rig_named("direct");
    PoseMirror mirror;
    Plan plan = {0};
    pose_mirror_init(&mirror, &rig);
    submit_moves(&mirror, "R2 U R' U' R2", &plan);
    const Action *half_turn = plan.groups[0].actions;
    int32_t steps[JOINT_COUNT] = {0};
    steps[half_turn->joint] = stops_steps(&rig, half_turn->joint, half_turn->to) * 11 / 20;
    const Keyframe still = pose_mirror_come_to_rest(&mirror, steps);
    Cube expected = cube_solved(3);
    cube_turn(&expected, turn_make(FACE_R, 1, 1, half_turn->to > 0 ? 1 : 3));
    assert_true(cube_equals_up_to_colours(&still.cube, &expected));
    plan_release(&plan);
}

TEST(a_cube_that_slips_on_the_twin_is_still_shown_with_every_turn_made)
{
    const Rig rig = rig_named("revenger");
    assert_true(rig.twin.slip_hundredths > 0);
    PoseMirror mirror;
    Plan plan = {0};
    pose_mirror_init(&mirror, &rig);
    submit_moves(&mirror, "(R F R' F')6", &plan);
    const Cube shown = cubelets_to_cube(&mirror.mechanics.cubelets);
    assert_true(cube_is_solved(&shown));
    plan_release(&plan);
}

RUN_TESTS(CASE(a_cube_that_slips_on_the_twin_is_still_shown_with_every_turn_made),
          CASE(a_stop_in_the_middle_of_a_half_turn_is_not_taken_for_a_later_pose),
          CASE(keyframes_of_batches_that_overlap_keep_up_with_the_robot),
          CASE(a_stop_takes_back_the_batches_that_had_not_begun),
          CASE(a_stop_in_the_cut_of_a_corner_shows_the_first_turn_as_made))

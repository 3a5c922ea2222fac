// Tests that the twin's mechanics drop or jam the cube when grippers move wrongly.
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "twin/physics/mechanics.h"

enum { R_WRIST, R_SLIDE, L_WRIST, L_SLIDE, F_WRIST, F_SLIDE, B_WRIST, B_SLIDE };

TEST(a_wrong_motion_drops_or_jams_the_cube)
{
    static const Group open_f_and_b = {
        2,
        {{F_SLIDE, 2, 0, 0, .duration_ms = 180}, {B_SLIDE, 2, 0, 0, .duration_ms = 180}},
        .settle_ms = 0};
    static const struct {
        Group group;
        const char *fault;
    } cases[] = {
        {{1, {{R_SLIDE, 2, 0, 0, .duration_ms = 180}}, .settle_ms = 0}, "dropped"},
        {{3,
          {{R_SLIDE, 2, 0, 0, .duration_ms = 180},
           {F_SLIDE, 0, 2, 1, .duration_ms = 180},
           {B_SLIDE, 0, 2, 0, .duration_ms = 180}},
          .settle_ms = 0},
         "dropped"},
        {{2,
          {{R_WRIST, 0, 1, 0, .duration_ms = 60}, {F_SLIDE, 0, 1, 59, .duration_ms = 90}},
          .settle_ms = 0},
         "arm R turned into arm F"},
        {{2,
          {{L_SLIDE, 2, 1, 0, .duration_ms = 90}, {R_WRIST, 0, 1, 90, .duration_ms = 60}},
          .settle_ms = 0},
         "loose layer"},
        {{2,
          {{L_SLIDE, 2, 3, 0, .duration_ms = 90}, {R_WRIST, 0, 1, 90, .duration_ms = 60}},
          .settle_ms = 0},
         "fought over a layer"},
        {{2,
          {{L_SLIDE, 2, 3, 0, .duration_ms = 90}, {R_WRIST, 0, 1, 30, .duration_ms = 60}},
          .settle_ms = 0},
         "between layers"},
    };
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BenchRig *bench = bench_rig_new(&rig, &cube, 0);
        assert_ok(bench_rig_force(bench, &open_f_and_b, &error));
        assert_refused(bench_rig_force(bench, &cases[i].group, &error), cases[i].fault);
        bench_rig_free(bench);
    }
    Mechanics mechanics = mechanics_from_cube(&rig, &cube);
    assert_refused(
        mechanics_move(&mechanics, (double[JOINT_COUNT]){0, 3.1, 0, 2, 0, 2, 0, 2}, &error),
        "end of its slide");
}

RUN_TESTS(CASE(a_wrong_motion_drops_or_jams_the_cube))

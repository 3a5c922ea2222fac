// Tests of the rig file's tolerances, and of the stops and ramps of a rig without motors.
#include "tests/support/support.h"

#define TIMES "[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n"
#define STOPS "[slide]\ndepth_1_steps = 100\ndepth_2_steps = 150\ndepth_3_steps = 300\n"

static const int WRIST = 2 * ARM_R;
static const int SLIDE = 2 * ARM_R + 1;

static bool parse(const char *text)
{
    Rig rig;
    return rig_parse(text, "test", 0, &rig, &error);
}

TEST(sprint_has_the_times_and_tolerances_of_its_motors)
{
    const Rig rig = rig_named("sprint");
    const Kinematics *kinematics = &rig.kinematics;
    assert_int_equal(kinematics_slide_ms(kinematics, ARM_R, 0, 1), 89);
    assert_int_equal(kinematics_slide_ms(kinematics, ARM_R, 2, 0), 112);
    assert_int_equal(kinematics_slide_ms(kinematics, ARM_R, 0, 3), 131);
    assert_int_equal(kinematics_slide_ms(kinematics, ARM_R, 1, 2), 68);
    assert_int_equal(kinematics->turn_ms[4][1], 76);
    assert_int_equal(kinematics->turn_ms[1][2], 107);
    assert_int_equal(rig_tolerance_steps(&rig, SLIDE), 8);
    assert_int_equal(rig_tolerance_steps(&rig, WRIST), 4);
    assert_false(kinematics->has_motors);
}

TEST(no_other_built_in_rig_has_a_tolerance)
{
    for (const char *const *name = RIG_NAMES; *name; name++) {
        const Rig rig = rig_named(*name);
        assert_int_equal(kinematics_has_tolerances(&rig.kinematics), !strcmp(*name, "sprint"));
    }
}

TEST(the_twins_motors_keep_the_stops_and_the_ramps)
{
    Rig sprint = rig_named("sprint");
    rig_use_twin_motors(&sprint);
    assert_memory_equal(sprint.wiring.motors[SLIDE].depth, ((int[]){0, 118, 186, 255}),
                        sizeof(int[DEPTH_COUNT]));
    assert_int_equal(sprint.wiring.motors[SLIDE].acceleration, 60000);
    assert_int_equal(sprint.wiring.motors[WRIST].steps_per_turn, 200);
    // The longest slide takes 131 ms, and so cruises a little below the square root of 255 x 60000.
    assert_in_range(sprint.wiring.motors[SLIDE].speed, 3500, 3912);

    Rig uno = rig_named("rigs/uno.ini");
    rig_use_twin_motors(&uno);
    assert_memory_equal(uno.wiring.motors[SLIDE].depth, ((int[]){0, 300, 600, 900}),
                        sizeof(int[DEPTH_COUNT]));
    assert_int_equal(uno.wiring.motors[WRIST].acceleration, 400000);
    assert_int_equal(uno.wiring.motors[WRIST].pins[PIN_HOME].line, 0);
}

TEST(a_slides_tolerance_is_a_share_of_its_shortest_travel)
{
    const Rig rig = rig_written(TIMES STOPS "tolerance_percent = 21");
    assert_int_equal(rig_tolerance_steps(&rig, SLIDE), 10);
}

TEST(an_acceleration_only_raises_the_times_that_are_given)
{
    const Rig rig = rig_written(TIMES STOPS "acceleration = 40000");
    assert_int_equal(kinematics_slide_ms(&rig.kinematics, ARM_R, 0, 1), 100);
    assert_int_equal(kinematics_slide_ms(&rig.kinematics, ARM_R, 0, 3), 210);
}

TEST(a_reverse_cut_is_never_wider_than_a_forward_one)
{
    static const struct {
        const char *line;
        int steps;
    } cases[] = {{"", 160},
                 {"reverse_tolerance_degrees = 9", 80},
                 {"reverse_tolerance_degrees = 0", 0},
                 {"reverse_tolerance_degrees = 27", 160}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text,
                 "[rig]\nmechanism = direct\n[turn]\nquarter_ms = 40\ntolerance_degrees = 18\n%s",
                 cases[i].line);
        const Rig rig = rig_written(text);
        assert_int_equal(kinematics_reverse_tolerance_steps(&rig.kinematics, WRIST),
                         cases[i].steps);
    }
}

TEST(keys_that_cannot_work_are_refused_with_a_reason)
{
    assert_refused(parse(TIMES "tolerance_degrees = 45"), "30");
    assert_refused(parse(TIMES "[slide]\ntolerance_percent = 50"), "30");
    assert_refused(parse(TIMES "reverse_tolerance_degrees = 5"),
                   "line 5: reverse_tolerance_degrees");
    assert_refused(parse(TIMES "acceleration = 35000"), "[turn] needs quarter_steps");
    assert_refused(parse(TIMES "[slide]\nacceleration = 60000"), "[slide] needs depth_1_steps");
    assert_refused(parse(TIMES "[slide]\ndepth_1_steps = 9"), "[slide] needs depth_2_steps");
    assert_refused(parse(TIMES "[slide]\ndepth_1_steps = 9\ndepth_2_steps = 9"),
                   "depth_2_steps must be more than depth_1_steps");
    assert_refused(parse(TIMES STOPS "acceleration = 1"), "[slide] acceleration is so low");

    const char *name = NULL;
    char *uno = rig_read_text("rigs/uno.ini", &name, &error);
    char text[4000];
    snprintf(text, sizeof text, "%s\n[turn]\nquarter_steps = 50", uno);
    free(uno);
    assert_refused(parse(text), "is for a rig without motors");
}

RUN_TESTS(CASE(sprint_has_the_times_and_tolerances_of_its_motors),
          CASE(no_other_built_in_rig_has_a_tolerance),
          CASE(the_twins_motors_keep_the_stops_and_the_ramps),
          CASE(a_slides_tolerance_is_a_share_of_its_shortest_travel),
          CASE(an_acceleration_only_raises_the_times_that_are_given),
          CASE(a_reverse_cut_is_never_wider_than_a_forward_one),
          CASE(keys_that_cannot_work_are_refused_with_a_reason))

// Tests of a rig file's mechanisms and arms.
#include "tests/support/support.h"

#define TIMES "[slide]\nlayer_ms = 90\n[turn]\nquarter_ms = 60\n"

TEST(a_version_1_file_with_arm_options_reads_as_it_always_has)
{
    const Rig rig = rig_named("tests/samples/rig-v1-habits.ini");
    const Kinematics *kinematics = &rig.kinematics;
    const RigArm *right = &kinematics->arms[ARM_R];
    assert_true(kinematics->size == 3 && !strcmp(right->part.name, "gripper") &&
                right->layers == 2 && right->start_depth == 1 && right->is_limited &&
                right->least_quarters == -1 && right->most_quarters == 2 && right->clashes == 10);
    assert_true(!kinematics->arms[ARM_L].is_limited && !kinematics->arms[ARM_L].clashes);
    assert_true(kinematics->arms[ARM_U].part.only_holds && !kinematics->arms[ARM_U].turns &&
                kinematics->arms[ARM_U].start_depth == 1 &&
                kinematics->arms[ARM_D].start_depth == 0);
    assert_true(kinematics_slide_ms(kinematics, ARM_U, 0, 1) == 40 &&
                kinematics_slide_ms(kinematics, ARM_D, 0, 1) == 80);
    assert_true(!kinematics->slides_overlap && kinematics->wiggle_degrees == 4 &&
                kinematics->wiggle_ms == 16);
    assert_true(kinematics->square_every == 2 && kinematics->square_ms == 25);
    assert_true(rig.twin.slip_hundredths == 150 && rig.twin.jam_hundredths == 250);
    assert_true(rig.cameras.at[1].face == FACE_D && rig.cameras.at[1].span_percent == 48 &&
                rig.cameras.at[1].other_faces == (1 << FACE_L | 1 << FACE_B));
}

TEST(a_version_1_turntable_on_a_maestro_reads_for_each_of_its_cubes)
{
    static const char path[] = "tests/samples/rig-v1-turntable.ini";
    for (int size = 2; size <= 3; size++) {
        const Rig rig = rig_sized(path, size);
        const RigMotor *tray = &rig.wiring.motors[joint_of_wrist(ARM_D)];
        assert_true(rig.kinematics.arms[ARM_L].part.tips_cube &&
                    strcmp(rig.wiring.devices[0].kind->name, "maestro") == 0);
        assert_true(wiring_to_device(tray, 0) == 1500 &&
                    wiring_to_device(tray, tray->steps_per_turn / 4) == 800);
        assert_int_equal(rig.wiring.motors[joint_of_slide(ARM_U)].depth[1],
                         size == 2 ? 1650 : 1500);
    }
    Rig rig;
    assert_refused(rig_load(path, 4, &rig, &error), "since its stops are for the 3x3x3");
}

TEST(a_flipper_on_the_cover_has_its_servo_and_its_rest)
{
    for (int size = 2; size <= 3; size++) {
        const Rig rig = rig_sized("tests/samples/rig-v1-shared-servo.ini", size);
        const RigMotor *cover = &rig.wiring.motors[joint_of_slide(ARM_U)];
        const RigMotor *flipper = &rig.wiring.motors[joint_of_slide(ARM_B)];
        assert_true(flipper->channel == cover->channel && flipper->pins[PIN_SERVO].number == 1);
        assert_int_not_equal(rig.wiring.motors[joint_of_wrist(ARM_D)].channel, cover->channel);
        assert_int_equal(flipper->depth[0], size == 2 ? 1450 : 1500);
        assert_int_equal(flipper->depth[1], size == 2 ? 2100 : 2200);
        assert_true(flipper->speed == 2500 && cover->speed == 3000);
    }
}

#define ON_ONE_SERVO                                                                               \
    "[rig]\nmechanism = turntable\npuzzle = 2x2x2\nflipper_on_cover = yes\n[board]\nport = x\n"    \
    "[wrist D]\nstep_pin = D2\ndir_pin = D3\nenable_pin = D4\nsteps_per_turn = 200\nspeed = 900\n" \
    "acceleration = 9000\n[slide all]\nspeed = 900\n[slide U]\ndepth_0 = 1500\ndepth_1 = 1800\n"

TEST(a_flipper_on_the_cover_cannot_have_a_servo_or_a_rest_of_its_own)
{
    static const char *const cases[][2] = {
        {ON_ONE_SERVO "servo_pin = D5\n[slide F]\ndepth_1 = 1000\nservo_pin = D6",
         "line 21: [slide F]: is on the cover's servo"},
        {ON_ONE_SERVO "servo_pin = D5\n[slide F]\ndepth_1 = 1000\ndepth_0 = 1400",
         "leave them out"},
        {ON_ONE_SERVO "servo_pin = D5\n[slide F]\ndepth_1 = 1600", "between their depth_1"},
        {ON_ONE_SERVO "servo_pin = D2\n[slide F]\ndepth_1 = 1000", "used twice"},
        {ON_ONE_SERVO "step_pin = D5\ndir_pin = D6\nenable_pin = D4\nacceleration = 9000\n"
                      "[slide F]\ndepth_1 = 1000",
         "[slide U] is a stepper"},
        {TIMES "[rig]\nflipper_on_cover = yes", "line 6: only mechanism = turntable"}};
    Rig rig;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(rig_parse(cases[i][0], "rig", 0, &rig, &error), cases[i][1]);
}

TEST(arms_as_people_type_them_equal_clean_ones)
{
    static const char *const variants[] = {
        "\xef\xbb\xbf[RIG]\r\nMechanism = Claws\r\nArms = r, f\r\nHolds alone = YES\r\n"
        "[Arm ALL]\r\nLeast-Degrees = -90\r\n[twin]\r\nslip_degrees = 0,5\r\n" TIMES,
        "[rig]\nmechanism=claws;two\narms=FR # of them\nholds_alone=true\n"
        "[arm_all]\nleast_degrees = \xe2\x88\x92"
        "90\xc2\xb0\n[twin]\nslip_degrees = .5\n" TIMES};
    const Rig clean =
        rig_written("[rig]\nmechanism = claws\narms = R F\nholds_alone = yes\n"
                    "[arm all]\nleast_degrees = -90\n[twin]\nslip_degrees = 0.5\n" TIMES);
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const Rig rig = rig_written(variants[i]);
        assert_memory_equal(&rig, &clean, sizeof rig);
    }
}

TEST(a_fault_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {TIMES "[rig]\nmechanism = magic", "line 6: mechanism is \"magic\""},
        {TIMES "[rig]\narms = R L Q", "line 6: arms is \"R L Q\""},
        {TIMES "[rig]\narms = R L F", "line 6: the gripper at F needs another opposite it"},
        {TIMES "[rig]\nholders = R L", "line 6: a side cannot have both"},
        {TIMES "[rig]\nflipper = F", "line 6: only mechanism = turntable"},
        {TIMES "[rig]\nholds_alone = yes", "line 6: holds_alone goes with"},
        {TIMES "[arm U]\nlayers = 1", "line 6: [arm U]: [rig] puts no arm there"},
        {TIMES "[arm R]\nmost_degrees = 45", "line 6: [arm R]: least_degrees to most_degrees"},
        {TIMES "[arm R]\nclash = maybe", "line 6: clash is \"maybe\""},
        {TIMES "[rig]\nholders = U D\n[arm U]\nmost_degrees = 90", "a holder does not turn"}};
    Rig rig;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(rig_parse(cases[i][0], "rig", 0, &rig, &error), cases[i][1]);
}

TEST(a_rig_that_cannot_solve_its_puzzle_is_told_why_when_it_is_read)
{
    static const char *const cases[][2] = {
        {TIMES "[arm all]\nlayers = 2", "4x4x4: to turn 1 of the layers"},
        {TIMES "[rig]\nhold_depth = 2", "but hold_depth is 2"},
        {TIMES "[rig]\nmechanism = claws\n[arm all]\nlayers = 1", "nothing grips 2 layers"},
        {TIMES "[rig]\nmechanism = turntable\n[arm D]\nlayers = 1", "but they reach 1 and 3"},
        {TIMES "[rig]\nmechanism = turntable\n[arm D]\nlayers = 2\n[arm U]\nlayers = 2",
         "to turn 1 of the layers against the other 3"},
        {TIMES "[rig]\nmechanism = direct\npuzzle = 4x4x4", "only a 3x3x3 has fixed centres"},
        {TIMES "[rig]\nmechanism = direct\narms = R L F B", "it takes five"}};
    Rig rig;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(rig_parse(cases[i][0], "rig", 0, &rig, &error), cases[i][1]);
}

RUN_TESTS(CASE(a_version_1_file_with_arm_options_reads_as_it_always_has),
          CASE(a_version_1_turntable_on_a_maestro_reads_for_each_of_its_cubes),
          CASE(a_flipper_on_the_cover_has_its_servo_and_its_rest),
          CASE(a_flipper_on_the_cover_cannot_have_a_servo_or_a_rest_of_its_own),
          CASE(arms_as_people_type_them_equal_clean_ones),
          CASE(a_fault_is_refused_with_its_line_and_cause),
          CASE(a_rig_that_cannot_solve_its_puzzle_is_told_why_when_it_is_read))

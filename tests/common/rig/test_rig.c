// Tests of reading a rig file's times, cameras and name, and of how its faults are refused.
#include "tests/support/support.h"

#define TIMES "[slide]\nlayer_ms = 90\n[turn]\nquarter_ms = 60\n"

TEST(the_shipped_file_is_the_built_in_rig)
{
    const Rig file = rig_named("rigs/quad.ini");
    const Rig built_in = rig_named("quad");
    assert_memory_equal(&file, &built_in, sizeof file);
    assert_int_equal(built_in.kinematics.slide_ms[3][0], 270);
    assert_int_equal(built_in.kinematics.turn_ms[2][2], 120);
}

TEST(a_version_1_file_reads_as_it_always_has)
{
    const Rig rig = rig_named("tests/samples/rig-v1.ini");
    const int slide_ms[4][4] = {
        {0, 170, 250, 320}, {170, 0, 110, 220}, {250, 110, 0, 110}, {300, 220, 110, 0}};
    const int turn_ms[5][3] = {{0}, {0, 80, 130}, {0, 80, 130}, {0, 80, 145}, {0, 150, 300}};
#define AUTOMATIC .gain = -1, .red_gain = -1, .blue_gain = -1, .focus_dioptres = -1
#define UNSEEN FINGER_UNSEEN
    static const RigCamera cameras[] = {{.name = "camera below",
                                         .face = FACE_D,
                                         .width = 400,
                                         .height = 300,
                                         .rotation = 1,
                                         .fps = 60,
                                         .exposure_ms = 5,
                                         .settle_ms = 12,
                                         .finger_line = {1, 2, 1, 2, UNSEEN, UNSEEN},
                                         AUTOMATIC},
                                        {.name = "camera above",
                                         .face = FACE_U,
                                         .width = 320,
                                         .height = 240,
                                         .rotation = 2,
                                         .fps = 30,
                                         .exposure_ms = 8,
                                         .finger_line = {2, 1, 1, UNSEEN, UNSEEN, UNSEEN},
                                         AUTOMATIC}};
    assert_string_equal(rig.kinematics.name, "workshop");
    assert_int_equal(rig.kinematics.arms[ARM_B].start_depth, 1);
    assert_memory_equal(rig.kinematics.slide_ms, slide_ms, sizeof slide_ms);
    assert_memory_equal(rig.kinematics.turn_ms, turn_ms, sizeof turn_ms);
    assert_int_equal(rig.kinematics.slide_settle_ms, 15);
    assert_int_equal(rig.kinematics.handover_margin_ms, 20);
    assert_int_equal(rig.kinematics.turn_settle_ms, 10);
    assert_int_equal(rig.cameras.count, 2);
    assert_memory_equal(rig.cameras.at, cameras, sizeof cameras);
}

TEST(a_file_as_people_save_it_equals_a_clean_one)
{
    static const char *const variants[] = {
        "\xef\xbb\xbf[slide]\r\nlayer_ms = 90\r\n[turn]\r\nquarter_ms = 60",
        "[ Slide ]\n  LAYER_MS=90\n\t[TURN]\n\tQuarter-ms : 60\n    settle ms = 0\n",
        "# mine\n[slide] ; servos\nlayer_ms = 90; measured\n[turn]\nquarter_ms = 60 # fast\n",
        "[slide]\rlayer_ms = 89,5\r[turn]\rquarter_ms\xc2\xa0=\xc2\xa0\"60 ms\"\r",
        "[slide] ; caf\xe9\nlayer_ms = 90.0\n[turn]\nquarter_ms = 60ms\n",
    };
    const Rig clean = rig_written(TIMES);
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const Rig rig = rig_written(variants[i]);
        assert_memory_equal(&rig, &clean, sizeof rig);
    }
}

TEST(a_fault_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {TIMES "quater_ms = 1", "line 5: [turn] has no key \"quater_ms\"; it has quarter_ms"},
        {TIMES "quarter_ms = 61", "line 5: quarter_ms is given twice"},
        {TIMES "settle_ms = -1", "line 5: settle_ms is \"-1\""},
        {TIMES "settle_ms = 1,000", "thousands"},
        {TIMES "settle_ms = 1.000", "thousands"},
        {TIMES "settle_ms = 2 s", "line 5"},
        {TIMES "settle_ms =", "line 5"},
        {TIMES "settle_ms", "line 5: expected [section] or key = value"},
        {TIMES "half_ms = 200", "a half must take 60 to 120 ms"},
        {TIMES "[slides]\nlayer_ms = 1", "line 6: \"layer_ms\" is under [slides]"},
        {TIMES "[rig]\nversion = 2", "line 6: this is a version 2"},
        {TIMES "[rig]\nstart_depth = 1.5", "whole number"},
        {TIMES "[camera]\nface = Q", "line 6: face is \"Q\""},
        {TIMES "[camera]\nface = DFB", "with its neighbours"},
        {TIMES "[camera]\nface = D", "needs finger_r"},
        {TIMES "[camera]\nface = D\nfinger_r = column 1", "row 0 to row 3"},
        {"[turn]\nquarter_ms = 60", "[slide] needs layer_ms"},
        {"[slide]\nlayer_ms = 60", "[turn] needs quarter_ms"},
    };
    Rig rig;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(rig_parse(cases[i][0], "rig", 0, &rig, &error), cases[i][1]);
    char line[400];
    snprintf(line, sizeof line, "[rig]\nname = %0300d", 0);
    assert_refused(rig_parse(line, "rig", 0, &rig, &error), "line 2: too long");
    assert_refused(rig_load("qaud", 0, &rig, &error), "no rig \"qaud\"");
}

TEST(a_name_keeps_its_own_characters)
{
    static const char *const cases[][2] = {
        {"name = Anna\u2019s \u2116 2, 4\u00d74 ; hers", "Anna\u2019s \u2116 2, 4\u00d74"},
        {"Name: \"\u2116 #2\"\r\n", "\u2116 #2"},
        {"name = \U0001f468\u200d\U0001f527", "\U0001f468\u200d\U0001f527"},
        {"name\uff1d\u201cmine\u201d\u00a0", "mine"},
        {"version = 1\u2028name = mine", "mine"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n[rig]\n%s",
                 cases[i][0]);
        assert_string_equal(rig_written(text).kinematics.name, cases[i][1]);
    }
}

RUN_TESTS(CASE(the_shipped_file_is_the_built_in_rig), CASE(a_version_1_file_reads_as_it_always_has),
          CASE(a_file_as_people_save_it_equals_a_clean_one),
          CASE(a_fault_is_refused_with_its_line_and_cause), CASE(a_name_keeps_its_own_characters))

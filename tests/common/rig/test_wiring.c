// Tests of a rig file's devices, motors and pins, and of the times that follow from them.
#include "common/base/io/file.h"
#include "tests/support/support.h"

// Reads a rig file with one piece of its text replaced.
static bool parse_changed(const char *path, const char *old_text, const char *new_text, Rig *rig)
{
    char *text = file_read_text(path, RIG_BYTES_MAX, &error);
    assert_ok(text);
    const char *at = strstr(text, old_text);
    assert_non_null(at);
    char changed[4096];
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - text), text, new_text,
             at + strlen(old_text));
    free(text);
    return rig_parse(changed, "rig", 0, rig, &error);
}

TEST(the_planners_times_follow_from_the_motors)
{
    Rig rig = rig_named("rigs/uno.ini");
    assert_int_equal(rig.kinematics.turn_ms[1][1],
                     70); // 400 steps at 8,000 a second, and a ramp of 20 ms
    assert_int_equal(rig.kinematics.turn_ms[4][2], 120);
    assert_int_equal(rig.kinematics.slide_ms[0][3], 273); // 900 us at 3,300 a second
    assert_int_equal(rig.kinematics.handover_margin_ms, 25);
    assert_ok(parse_changed("rigs/uno.ini", "[camera]",
                            "[turn]\nquarter_ms = 10\nlayers_4_quarter_ms = 200\n[camera]", &rig));
    assert_int_equal(rig.kinematics.turn_ms[1][1], 70);
    assert_int_equal(rig.kinematics.turn_ms[4][1], 200);
    // A slow long slide passes the first layer late, and the planner must know.
    assert_ok(
        parse_changed("rigs/uno.ini", "[camera]", "[slide]\nfrom_0_to_3_ms = 900\n[camera]", &rig));
    assert_int_equal(rig.kinematics.slide_ms[0][1], 300);
    // With two boards, a stepper draws back to the depth that holds with an eighth of its 200,000.
    rig = rig_named("tests/samples/rig-v1-motors.ini");
    assert_int_equal(rig.kinematics.slide_ms[2][1], 210); // 274 steps
    assert_int_equal(rig.kinematics.slide_ms[1][2], 76);
}

TEST(a_version_1_file_with_motors_reads_as_it_always_has)
{
    const Rig rig = rig_named("tests/samples/rig-v1-motors.ini");
    const RigMotor *left = &rig.wiring.motors[joint_of_wrist(ARM_L)];
    assert_int_equal(rig.wiring.device_count, 2);
    assert_int_equal(rig.wiring.devices[left->device].id, 2);
    assert_true(left->pins[PIN_DIR].inverted && left->pins[PIN_ENABLE].inverted &&
                !left->pins[PIN_STEP].inverted);
    assert_int_equal(left->pins[PIN_FAULT].number, 15);
    assert_int_equal(left->home_offset, 30);
    assert_true(rig.wiring.motors[joint_of_slide(ARM_L)].is_servo &&
                !rig.wiring.motors[joint_of_slide(ARM_F)].is_servo);
    assert_int_equal(rig.wiring.motors[joint_of_slide(ARM_B)].depth[1], 548);
    assert_int_equal(rig.kinematics.handover_margin_ms, 45);
    assert_string_equal(rig.cameras.at[0].format, "nv12");
    assert_int_equal(rig.cameras.at[0].gain, 250);
    assert_int_equal(rig.cameras.at[0].red_gain, RIG_AUTOMATIC);
}

TEST(a_fault_in_the_wiring_is_refused_with_its_line)
{
    static const char *const cases[][4] = {
        {"rigs/uno.ini", "dir_pin = D6", "dir_pin = D2",
         "line 25: this pin is used twice; see line 19"},
        {"rigs/uno.ini", "servo_pin = A5", "servo_pin = A0",
         "line 55: this pin is used twice; see line 10"},
        {"rigs/uno.ini", "step_pin = D2", "step_pin = D1", "line 19: a board's pins are D2"},
        {"rigs/uno.ini", "step_pin = D2", "step_pin = D20", "line 19: a board's pins are D2"},
        {"rigs/uno.ini", "step_pin = D2", "step_pin = two", "line 19: step_pin is \"two\""},
        {"rigs/uno.ini", "step_pin = D2", "stp_pin = D2",
         "line 19: [wrist r] has no key \"stp_pin\""},
        {"rigs/uno.ini", "step_pin = D2", "", "line 20: [wrist R]: needs step_pin"},
        {"rigs/uno.ini", "[wrist R]", "[wrist U]", "line 19: this rig has no wrist U"},
        {"rigs/uno.ini", "[wrist R]", "[wrist Q]", "must name arm"},
        {"rigs/uno.ini", "[wrist R]", "[wrist R]\non = mega", "no such [gpio] or [board]"},
        {"rigs/uno.ini", "speed = 8000", "speed = 80000", "line 15: speed is \"80000\""},
        {"rigs/uno.ini", "speed = 8000", "speed = 8", "so slow"},
        {"rigs/uno.ini", "= 1600\nspeed", "= 1602\nspeed", "that 4 divides"},
        {"rigs/uno.ini", "depth_2 = 1600", "depth_2 = 1200", "all rise or all fall"},
        {"rigs/uno.ini", "depth_3 = 1900", "depth_3 = 2900", "400 to 2600 microseconds"},
        {"rigs/uno.ini", "[camera]", "[slide]\nhandover_margin_ms = 5\n[camera]",
         "line 58: handover_margin_ms is 5, but these motors need 25"},
        {"rigs/uno.ini", "[camera]", "[board b]\nport = x\n[camera]", "needs on ="},
        {"rigs/gpio.ini", "pwm_channel = 3", "pwm_channel = 0", "this PWM channel is used twice"},
        {"rigs/gpio.ini", "pwm_channel = 3", "servo_pin = GPIO17", "this pin is used twice"},
        {"rigs/gpio.ini", "= 3\n", "= 3\nservo_pin = GPIO18\n", "keep only servo_pin"},
        {"rigs/gpio.ini", "\n[gpio]", "\n[gpio]\nlight_pwm_chip = pca9685", "both light_pwm_chip"},
        {"rigs/gpio.ini", "\n[gpio]", "\n[gpio]\nlight_percent = 5", "needs a light_pin"},
        {"rigs/gpio.ini", "\n[gpio]", "\n[gpio]\nlight_pwm_chip = pca9685\nlight_pwm_channel = 2",
         "also the light's"},
        {"rigs/gpio.ini", "GPIO5", "D5", "looks like GPIO17"},
        {"tests/samples/rig-v1-motors.ini", "id = 2", "id = 1", "have the same id"},
    };
    Rig rig;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(parse_changed(cases[i][0], cases[i][1], cases[i][2], &rig), cases[i][3]);
}

TEST(an_empty_gpio_section_is_a_device_only_if_a_motor_is_on_it)
{
    Rig rig;
    assert_ok(parse_changed("rigs/gpio.ini", "[gpio]\nstop_pin = GPIO4\nstart_pin = !GPIO21",
                            " [ GPIO ] ; no keys", &rig));
    assert_int_equal(rig.wiring.device_count, 1);
    assert_ok(parse_changed("rigs/uno.ini", "[camera]", "[gpio]\n[camera]", &rig));
    assert_int_equal(rig.wiring.device_count, 1);
    assert_ok(parse_changed("rigs/uno.ini", "servo_pin = A5",
                            "on = gpio\nservo_pin = GPIO5\n[gpio]\n[wrist all]\non = uno\n"
                            "[slide all]\non = uno",
                            &rig));
    assert_int_equal(rig.wiring.device_count, 2);
    assert_ok(parse_changed("rigs/quad.ini", "[camera]", "[gpio]\n[camera]", &rig));
    assert_int_equal(rig.wiring.device_count, 0);
}

RUN_TESTS(CASE(an_empty_gpio_section_is_a_device_only_if_a_motor_is_on_it),
          CASE(the_planners_times_follow_from_the_motors),
          CASE(a_version_1_file_with_motors_reads_as_it_always_has),
          CASE(a_fault_in_the_wiring_is_refused_with_its_line))

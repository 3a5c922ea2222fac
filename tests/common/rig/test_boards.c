// Tests of a rig file's boards: their models, shields, and the ways to wire an input.
#include "common/base/io/text.h"
#include "common/rig/devices/boards.h"
#include "tests/support/support.h"

static Rig rig;

// Reads six steppers on one board. `rest` follows the keys of the board's section.
static bool parse_direct(const char *rest)
{
    char text[2048] = "[rig]\nmechanism = direct\n[wrist all]\nsteps_per_turn = 200\nspeed = 700\n"
                      "acceleration = 9000\n[board b]\nport = x\n";
    text_append(text, sizeof text, "%s", rest);
    return rig_parse(text, "rig", 0, &rig, &error);
}

// Reads the same on one direction pin. `rest` follows the keys of [wrist D], from line 29.
static bool parse_wired(const char *board_key, const char *rest)
{
    char text[1024] = "";
    text_append(text, sizeof text, "%s\n", board_key);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        text_append(text, sizeof text, "[wrist %c]\nstep_pin = D%d\ndir_pin = D8\n",
                    arm_letter(arm), 2 + (int)arm);
    text_append(text, sizeof text, "\n%s\n", rest);
    return parse_direct(text);
}

static const Pin *pins_of(Arm arm)
{
    return rig.wiring.motors[joint_of_wrist(arm)].pins;
}

static void check_driver(Arm arm, const char *expected)
{
    char names[64] = "";
    for (int role = PIN_STEP; role <= PIN_ENABLE; role++) {
        const Pin pin = pins_of(arm)[role];
        if (pin.line)
            text_append(names, sizeof names, "%s%s%s", role ? " " : "", pin.inverted ? "!" : "",
                        pin_name(rig.wiring.devices, pin).text);
    }
    assert_string_equal(names, expected);
}

TEST(a_shield_gives_each_wrist_the_next_free_socket)
{
    assert_ok(parse_direct("shield = RAMPS\n[wrist D]\nstep_pin = 40\ndir_pin = A10\n"));
    assert_string_equal(board_model_of(rig.wiring.devices)->name, "mega");
    check_driver(ARM_R, "A0 A1 !D38");
    check_driver(ARM_L, "A6 A7 !A2");
    check_driver(ARM_F, "D46 D48 !A8");
    check_driver(ARM_B, "D26 D28 !D24");
    check_driver(ARM_U, "D36 D34 !D30");
    check_driver(ARM_D, "D40 A10");
    assert_int_equal(pins_of(ARM_D)[PIN_DIR].number, 64);
}

TEST(a_motor_may_name_its_socket_be_reversed_or_replace_a_pin)
{
    assert_ok(parse_direct("shield = cnc\n[wrist R]\nsocket = z\nreverse = yes\n"
                           "[wrist L]\nstep_pin = D12\n[wrist F]\nenable_pin = A3\n"
                           "[wrist U]\nstep_pin = D9\ndir_pin = D10\n"
                           "[wrist D]\nstep_pin = D11\ndir_pin = !D10\nreverse = yes\n"));
    check_driver(ARM_R, "D4 !D7 !D8");
    check_driver(ARM_L, "D12 D13 !D8");
    check_driver(ARM_F, "D2 D5 A3");
    check_driver(ARM_B, "D3 D6 !D8");
    check_driver(ARM_D, "D11 D10");
}

TEST(a_socket_that_is_not_there_or_is_taken_is_refused)
{
    static const char *const cases[][2] = {
        {"shield = cnc", "[wrist U]: needs a free socket, or its own step_pin and dir_pin; the "
                         "sockets of shield cnc are X Y Z A"},
        {"shield = ramps\n[wrist R]\nsocket = A", "are X Y Z E0 E1"},
        {"shield = ramps\n[wrist R]\nsocket = Q", "must be one of X|Y"},
        {"shield = ramps\n[wrist D]\nsocket = X", "line 11: this pin is used twice; see line 4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(parse_direct(cases[i][0]), cases[i][1]);
    assert_refused(parse_wired("", "socket = X"), "needs shield = cnc or shield = ramps");
    assert_refused(parse_wired("shield = ramps\nmodel = uno", ""), "does not fit on an Uno");
    assert_refused(parse_wired("shield = cnc\nmodel = nano", ""), "does not fit on a Nano");
}

TEST(an_input_is_read_however_its_words_are_spelt)
{
    static const struct {
        const char *value;
        int number, threshold;
        Pull pull;
        bool inverted;
    } cases[] = {
        {"!D9", 9, 0, PULL_UP, true},
        {"14", 14, 0, PULL_UP, false},
        {"D9 pull-down", 9, 0, PULL_DOWN, false},
        {"d9, PullDown", 9, 0, PULL_DOWN, false},
        {"! D9  NO_PULL", 9, 0, PULL_NONE, true},
        {"A0 below 100", 14, 100, PULL_NONE, true},
        {"A0<100", 14, 100, PULL_NONE, true},
        {"a7 Above 600", 21, 601, PULL_NONE, false},
        {"A1 pull up > 0", 15, 1, PULL_UP, false},
        {"A1 below 1023, pullup", 15, 1023, PULL_UP, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char key[64];
        snprintf(key, sizeof key, "home_pin = %s", cases[i].value);
        assert_ok(parse_wired("model = nano", key));
        const Pin pin = pins_of(ARM_D)[PIN_HOME];
        assert_int_equal(pin.number, cases[i].number);
        assert_int_equal(pin.threshold, cases[i].threshold);
        assert_int_equal(pin_pull(pin), cases[i].pull);
        assert_int_equal(pin.inverted, cases[i].inverted);
    }
}

TEST(a_pin_that_its_board_cannot_use_so_is_refused_with_its_line)
{
    static const char *const cases[][3] = {
        {"", "home_pin = A6 below 9", "line 29: a board's pins are D2 to D13 and A0 to A5, unless"},
        {"model = mega", "home_pin = A16", "line 29: a Mega's pins are D2 to D53 and A0 to A15"},
        {"model = mega", "home_pin = GPIO30", "a Mega's pins"},
        {"model = mega", "home_pin = A0\nfault_pin = 54", "line 30: this pin is used twice"},
        {"model = nano", "home_pin = A6", "line 29: A6 can only be an analogue input"},
        {"model = nano", "enable_pin = A7", "A7 can only be an analogue input"},
        {"model = nano", "home_pin = A7 above 9 pull-up", "with no pull-up"},
        {"", "home_pin = D9 below 100", "line 29: D9 cannot have a threshold; use one of A0 to A5"},
        {"stop_pin = A0 above 500", "", "line 9: a stop or fault input cannot have a threshold"},
        {"", "fault_pin = A0 above 500", "within 1 ms"},
        {"", "enable_pin = D9 pull-down", "line 29: this pin is an output"},
        {"", "home_pin = !A0 below 100", "drop the !"},
        {"", "home_pin = A0 above 1023", "from 0 to 1022"},
        {"", "home_pin = A0 below 0", "from 1 to 1023"},
        {"", "home_pin = A0 below", "whole number"},
        {"", "home_pin = A0 below 2.5", "may be followed by"},
        {"", "home_pin = A0 sideways", "line 29: home_pin is \"A0 sideways\""},
        {"", "enable_pin = D8", "used twice"},
        {"servo_hz = 400", "", "from 40 to 333"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(parse_wired(cases[i][0], cases[i][1]), cases[i][2]);
}

static bool parse_hex(const char *model, int servo_hz)
{
    char text[2048] = "[rig]\narms = R L F B U D\n[wrist all]\nsteps_per_turn = 200\nspeed = 700\n"
                      "acceleration = 9000\ndir_pin = D2\n[slide all]\nspeed = 3000\n"
                      "depth_0 = 1000\ndepth_1 = 1200\ndepth_2 = 1400\ndepth_3 = 1600\n";
    text_append(text, sizeof text, "[board b]\nport = x\nmodel = %s\nservo_hz = %d Hz\n", model,
                servo_hz);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        text_append(text, sizeof text,
                    "[wrist %c]\nstep_pin = %d\nreverse = %s\n[slide %c]\nservo_pin = %d\n",
                    arm_letter(arm), 3 + (int)arm, arm % 2 ? "yes" : "no", arm_letter(arm),
                    9 + (int)arm);
    return rig_parse(text, "rig", 0, &rig, &error);
}

TEST(a_mega_has_twelve_motors_and_the_margins_follow_the_servos_rate)
{
    static const int margins_ms[][2] = {{40, 30}, {50, 25}, {100, 16}, {333, 11}};
    for (size_t i = 0; i < COUNT_OF(margins_ms); i++) {
        assert_ok(parse_hex("mega", margins_ms[i][0]));
        assert_int_equal(rig.kinematics.handover_margin_ms, margins_ms[i][1]);
    }
    assert_refused(parse_hex("uno", 50), "drives at most 8 motors");
}

RUN_TESTS(CASE(a_shield_gives_each_wrist_the_next_free_socket),
          CASE(a_motor_may_name_its_socket_be_reversed_or_replace_a_pin),
          CASE(a_socket_that_is_not_there_or_is_taken_is_refused),
          CASE(an_input_is_read_however_its_words_are_spelt),
          CASE(a_pin_that_its_board_cannot_use_so_is_refused_with_its_line),
          CASE(a_mega_has_twelve_motors_and_the_margins_follow_the_servos_rate))

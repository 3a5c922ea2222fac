// Tests of the sections of a rig file that describe a sketch.
#include "common/base/io/text.h"
#include "tests/support/support.h"

#define HEAD(puzzle) "[rig]\npuzzle = " puzzle "\nmechanism = sketch\n"
#define FIVE "[move_ms]\nR = 100\nL = 100\nF = 100\nB = 100\nD = 100\n"
#define CUBE HEAD("3x3x3") FIVE

static Rig rig;

static const char *spelling_of(const char *name)
{
    const int command = sketch_command_named(&rig.kinematics.sketch, name);
    return command ? rig.wiring.sketch.texts[command].text : "unlisted";
}

static int ms_of(const char *name)
{
    return rig.kinematics.sketch.at[sketch_command_named(&rig.kinematics.sketch, name)].ms;
}

static void check_refused(const char *text, const char *words)
{
    assert_refused(rig_parse(text, "test", 0, &rig, &error), words);
    assert_int_equal(error.kind, ERROR_INPUT);
}

TEST(a_quarter_turn_brings_its_inverse_and_nothing_else)
{
    rig = rig_written(HEAD("3x3x3") "[move_ms]\nR = 320\nR2 = 340\nL = 10\nL' = 20\nF = 30\n"
                                    "F' = none\nB' = 40\nD = 50\nM = 60\nx2 = 70\n");
    assert_int_equal(rig.kinematics.sketch.move_count, 12);
    assert_int_equal(ms_of("R'"), 320);
    assert_int_equal(ms_of("R2"), 340);
    assert_int_equal(ms_of("L'"), 20);
    for (const char *const *name = (const char *const[]){"L2", "F'", "B", "U", "x", NULL}; *name;
         name++)
        assert_string_equal(spelling_of(*name), "unlisted");
    assert_string_equal(spelling_of("M'"), "M'");
    assert_string_equal(spelling_of("x2"), "x2");
}

TEST(the_defaults_are_lines_of_ordinary_notation_answered_by_ok)
{
    rig = rig_written(CUBE "[sketch]\nport = unix:/run/robot.sock ; or a serial port\n");
    const SketchProtocol *protocol = &rig.wiring.sketch;
    assert_string_equal(wiring_socket_path(rig.wiring.devices), "/run/robot.sock");
    assert_string_equal(protocol->line_end.text, "\n");
    assert_string_equal(protocol->word.text, "ok");
    assert_int_equal(rig.kinematics.sketch.message_moves, 1);
    assert_int_equal(protocol->reset_ms, 0);
    rig = rig_written(CUBE "[sketch]\nport = /dev/ttyUSB0\n");
    assert_null(wiring_socket_path(rig.wiring.devices));
    assert_int_equal(protocol->baud, 9600);
    assert_int_equal(protocol->reset_ms, 2000);
    assert_int_equal(rig_written(CUBE).wiring.device_count, 0);
}

TEST(moves_are_spelt_by_their_own_line_or_by_their_letters_and_an_ending)
{
    rig = rig_written(CUBE "R2 = 150\nL2 = 150\n[sketch]\nclockwise = 1\nprime = i\nhalf = \\s2\n"
                           "[spelling]\nR = right\nR2 = \"#\\x41;\"\n");
    assert_string_equal(spelling_of("R"), "right");
    assert_string_equal(spelling_of("R'"), "righti");
    assert_string_equal(spelling_of("R2"), "#A;");
    assert_string_equal(spelling_of("L"), "L1");
    assert_string_equal(spelling_of("L2"), "L 2");
    rig = rig_named("revenger-sketch");
    assert_int_equal(rig.kinematics.sketch.move_count, 54);
    assert_string_equal(spelling_of("2R'"), "r'");
    assert_string_equal(spelling_of("2D2"), "d2");
    assert_string_equal(spelling_of("Uw'"), "Uw'");
}

TEST(a_file_as_people_type_it_gives_the_same_moves)
{
    const Rig clean = rig_written(CUBE "R' = 120\nRw2 = 90\n");
    rig =
        rig_written("[Rig]\r\nPuzzle = 3x3x3\r\nMechanism = Sketch\r\n[Move-ms]\r\n r = 100 ms\r\n"
                    "l: 100\r\nF=99,5\r\nB = 100 # back\r\nD = \"100\"\r\nR\xe2\x80\x99 = 120\r\n"
                    "RW2 = 90\r\n");
    assert_memory_equal(&rig.kinematics.sketch, &clean.kinematics.sketch, sizeof(SketchCommands));
}

TEST(a_list_that_cannot_solve_its_cube_is_refused_with_what_it_lacks)
{
    check_refused(HEAD("3x3x3") "[move_ms]\nR = 1\nL = 1\nF = 1\nB = 1\n",
                  "cannot solve a 3x3x3: the moves in [move_ms] add up to no quarter turn of U, D");
    check_refused(HEAD("3x3x3") "[move_ms]\nR = 1\nL = 1\nF = 1\nB = 1\nU2 = 1\nD2 = 1\n", "U, D");
    check_refused(HEAD("3x3x3") "[move_ms]\nD = 1\ny = 1\n", "at least five of the six faces");
    check_refused(HEAD("2x2x2") "[move_ms]\nR = 1\nU = 1\n", "each of the three axes");
    check_refused(HEAD("4x4x4") FIVE "U = 1\n", "about no axis");
    check_refused(HEAD("4x4x4") FIVE "U = 1\nRw = 1\nLw = 1\nUw2 = 1\n", "about only one axis");
    check_refused(HEAD("3x3x3"), "needs [move_ms]");
    rig_written(HEAD("3x3x3") "[move_ms]\nD = 1\ny = 1\nx = 1\nx' = none\n");
    rig_written(HEAD("4x4x4") FIVE "U = 1\n2R = 1\nBw = 1\n");
    assert_refused(rig_load("revenger-sketch", 3, &rig, &error), "cannot turn a 3x3x3");
}

TEST(mistakes_are_refused_with_their_line)
{
    static const char *const cases[][2] = {
        {"r = 540\n", "line 10: R is given twice; see line 5"},
        {"Q = 1\n", "line 10: \"q\" is not a move"},
        {"4R = 1\n", "line 10: \"4R\" names a layer"},
        {"R U = 1\n", "line 10: "},
        {"U = 0\n", "line 10: U: its time in move_ms is \"0\""},
        {"U = fast\n", "must be a number from 1 to 100000"},
        {"[spelling]\nU = up\n", "line 11: U has a spelling, but no time"},
        {"[spelling]\nR = L\n", "R and L would both be sent as \"L\""},
        {"[spelling]\nR = ;\n", "line 11: R has no spelling"},
        {"[sketch]\nprime = none\n", "R and R' would both be sent"},
        {"[sketch]\nseparator = ;\n", "line 11: the value is empty"},
        {"[sketch]\nline_end = \\q\n", "line 11: \"\\q\" has an unknown escape"},
        {"[sketch]\nstop = \\x00\n", "unknown escape"},
        {"[sketch]\nhome = 0123456789012345678901234567890123456789\n", "the limit is 39 bytes"},
        {"[sketch]\nhome = a|b|c|d|e|f|g|h|i\n", "the limit is 8"},
        {"[sketch]\nhome_empty = a\n", "line 11: home_empty needs home"},
        {"[sketch]\nanswer = echo\nword = done\n", "line 12: word goes with answer = word"},
        {"[sketch]\nword = none\n", "answer = none"},
        {"[sketch]\nmost_moves = 9\n", "goes with send = all"},
        {"[sketch]\nspeed = 9\n", "has no key \"speed\"; it has port baud"},
        {"[turn]\nquarter_ms = 9\n", "line 11: a sketch drives its own motors"},
        {"[gpio]\nstart_pin = 4\n", "[sketch] needs a port"},
        {"[pose 2]\nsend = a\n", "line 11: [pose 2] needs a [pose 1]"},
        {"[pose 25]\nsend = a\n", "[pose 1] to [pose 24]"},
        {"[pose 1]\nsend = a\nrotation = R\n", "line 12: rotation is \"R\""},
        {"[pose 1]\nrotation = x\n", "a rotation needs send"},
        {"[pose 1]\nhides = U10\n", "line 11: hides has \"U10\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512] = "";
        text_append(text, sizeof text, "%s%s", CUBE, cases[i][0]);
        check_refused(text, cases[i][1]);
    }
    check_refused("[rig]\npuzzle = 3x3x3\n" FIVE,
                  "line 4: this section goes with mechanism = sketch");
}

RUN_TESTS(CASE(a_quarter_turn_brings_its_inverse_and_nothing_else),
          CASE(the_defaults_are_lines_of_ordinary_notation_answered_by_ok),
          CASE(moves_are_spelt_by_their_own_line_or_by_their_letters_and_an_ending),
          CASE(a_file_as_people_type_it_gives_the_same_moves),
          CASE(a_list_that_cannot_solve_its_cube_is_refused_with_what_it_lacks),
          CASE(mistakes_are_refused_with_their_line))

// Tests of the sketch as a device, on the virtual clock. Three of the models answer as the sketches
// of published robots do: The Revenger's, Cube-Bot's and HighFrequencyTwister's.
#include "common/base/io/text.h"
#include "common/puzzle/text/notation.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/sketch/sketch_device.h"
#include "motion/executor.h"
#include "motion/plan/planner.h"
#include "tests/support/support.h"

#define FIVE                                                                                       \
    "[rig]\npuzzle = 3x3x3\nmechanism = sketch\n"                                                  \
    "[move_ms]\nR = 100\nR2 = 200\nL = 100\nF = 100\nB = 100\nD = 100\n[sketch]\nport = "          \
    "unix:none\n"

enum { TEXT_MAX = 4096, SAYINGS_MAX = 400 };

// A sketch's part: it gets each write, and answers with `say`.
typedef void Model(const char *text);

static struct {
    Clock clock;
    Port port;
    Model *model;
    char heard[TEXT_MAX];
    int64_t heard_ns; // last
    int writes;
    struct {
        int64_t at_ns;
        char text[64];
    } sayings[SAYINGS_MAX];
    int said, saying_count;
    bool is_closed;
    Rig rig;
    Planner *planner;
    Hardware *hardware;
    Executor *executor;
    Pose pose;
} world;

static int64_t now_ms(void)
{
    return clock_now_ns(&world.clock) / NS_PER_MS;
}

// Prints the text so long after the last thing that the sketch prints, or after now.
static void say(int after_ms, const char *text)
{
    int64_t from_ns = clock_now_ns(&world.clock);
    if (world.saying_count && world.sayings[world.saying_count - 1].at_ns > from_ns)
        from_ns = world.sayings[world.saying_count - 1].at_ns;
    assert_true(world.saying_count < SAYINGS_MAX);
    world.sayings[world.saying_count].at_ns = from_ns + after_ms * NS_PER_MS;
    text_append(world.sayings[world.saying_count++].text, sizeof world.sayings->text, "%s", text);
}

static int read_port(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)port, (void)room;
    if (world.said == world.saying_count && world.is_closed) {
        error_record(failure, ERROR_FAILED, "the cable is out");
        return -1;
    }
    if (world.said == world.saying_count ||
        world.sayings[world.said].at_ns > clock_now_ns(&world.clock))
        return 0;
    const char *text = world.sayings[world.said++].text;
    int count = 0;
    for (; text[count]; count++)
        bytes[count] = (uint8_t)text[count];
    return count;
}

static bool write_port(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)port, (void)failure;
    const size_t start = strlen(world.heard);
    text_append(world.heard, sizeof world.heard, "%.*s", (int)count, (const char *)bytes);
    world.heard_ns = clock_now_ns(&world.clock);
    world.writes++;
    world.model(world.heard + start);
    return true;
}

static void free_port(Port *port)
{
    (void)port;
}

static void prepare(const Rig *rig, Model *model)
{
    memset(&world, 0, sizeof world);
    clock_init(&world.clock, true);
    world.port = (Port){.read = read_port, .write = write_port, .free = free_port};
    world.model = model;
    world.rig = *rig;
}

static bool open_sketch(int speed_percent)
{
    Device *devices[DEVICES_MAX] = {sketch_device_new(
        &world.rig.kinematics.sketch, &world.rig.wiring.sketch, &world.port, &world.clock, &error)};
    if (!devices[0])
        return false;
    world.hardware = hardware_open_on_devices(&world.rig, &world.clock, NULL, devices, &error);
    assert_ok(world.hardware);
    Driver *driver = hardware_driver(world.hardware);
    assert_ok(driver->set_positions(driver, (int32_t[JOINT_COUNT]){0}, &error));
    world.planner = planner_new(&world.rig.kinematics, &error);
    world.executor = executor_new(&world.rig, driver, &world.pose, speed_percent, &error);
    assert_ok(world.planner && world.executor);
    return true;
}

static void start(const char *rig_text, Model *model)
{
    const Rig rig = rig_written(rig_text);
    prepare(&rig, model);
    assert_ok(open_sketch(100));
}

static void finish(void)
{
    executor_free(world.executor);
    planner_free(world.planner);
    hardware_free(world.hardware);
}

static bool append(const char *text)
{
    static Moves moves;
    Plan plan = {0};
    assert_ok(notation_parse(text, world.rig.kinematics.size, LOWERCASE_UNSAID, &moves, &error));
    assert_ok(listed_plan_literally(world.planner->listed, moves.turns, moves.count, &world.pose,
                                    &plan, &error));
    const bool ok = executor_append(world.executor, &plan, &error);
    plan_release(&plan);
    return ok;
}

static bool make(const char *text)
{
    return append(text) && executor_wait_all(world.executor, &error);
}

static void answer_ok(const char *text)
{
    (void)text;
    assert_int_equal(world.said, world.saying_count); // it is sent nothing while it moves
    say(30, "ok\r\n");
}

static void stay_silent(const char *text)
{
    (void)text;
}

TEST(each_move_is_a_line_that_waits_for_ok_and_the_sketch_sets_the_pace)
{
    start(FIVE "stop = STOP\n", answer_ok);
    assert_ok(make("R L' R2 F2"));
    assert_int_equal(now_ms(), 5 * 30);
    size_t count = 0;
    const LoggedGroup *log = executor_log(world.executor, &count);
    assert_int_equal(count, 5);
    assert_int_equal(log[2].start_ns, 60 * NS_PER_MS);
    assert_int_equal(log[2].end_ns, 90 * NS_PER_MS);
    finish();
    assert_string_equal(world.heard, "R\nL'\nR2\nF\nF\n"); // and no stop at a normal end
}

TEST(a_lower_speed_puts_pauses_between_the_moves)
{
    const Rig rig = rig_written(FIVE);
    prepare(&rig, answer_ok);
    assert_ok(open_sketch(25));
    assert_ok(make("R L"));
    assert_int_equal(world.heard_ns, 400 * NS_PER_MS);
    finish();
}

// It is deaf while it starts, and prints each command when that is done.
static void echo_as_the_revenger(const char *text)
{
    char line[16] = "";
    assert_true(now_ms() >= 2000);
    text_append(line, sizeof line, "%.*s\r\n", (int)strcspn(text, "\n"), text);
    say(330, line);
}

TEST(the_revengers_sketch_gets_its_own_spelling_after_its_reset)
{
    const Rig rig = rig_named("revenger-sketch");
    prepare(&rig, echo_as_the_revenger);
    assert_ok(open_sketch(100));
    assert_ok(make("2R' Uw2 2D B"));
    finish();
    assert_string_equal(world.heard, "r'\nUw2\nd\nB\n");
}

// It reads until the line has been quiet for a second, and prints each move before it makes it.
static void chatter_as_cube_bot(const char *text)
{
    say(1000, "");
    for (const char *at = text; at; at = strchr(at + 1, ' ')) {
        say(0, "R\r\nMotor: 4\r\nRots: 1\r\nCCW: 0\r\n");
        say(100, "");
    }
    say(0, "Ready!\r\n");
}

TEST(a_whole_string_goes_in_one_message_however_long)
{
    const Rig rig = rig_written(FIVE "send = all\nready = Ready!\nword = Ready!\n"
                                     "ignore = [RLFBD] | [RLFBD]? | Motor: * | Rots: * | CCW: *\n");
    prepare(&rig, chatter_as_cube_bot);
    say(1500, "\xf0Ready!\r\n");
    assert_ok(open_sketch(100));
    assert_int_equal(now_ms(), 1500);
    assert_ok(make("(R L' F)20"));
    assert_int_equal(world.writes, 1);
    assert_int_equal(strlen(world.heard), 20 * strlen("R L' F "));
    assert_in_range(now_ms(), 1500 + 1000 + 6000, 1500 + 1000 + 6005);
    finish();
}

// Each move is one character, which it prints when that is done. It has no line ends.
static void echo_as_the_twister(const char *text)
{
    for (; *text; text++)
        say(40, (char[]){*text, 0});
}

#define TWISTER                                                                                    \
    FIVE "ready = +\nanswer = echo\nanswer_is_line = no\nline_end = none\nseparator = none\n"      \
         "answer_each = move\nsend = all\nmost_moves = 3\n[spelling]\nR = v\nR' = D\nF = a\n"      \
         "D = K\n"

TEST(single_characters_are_echoed_one_by_one_in_messages_of_a_limited_length)
{
    const Rig rig = rig_written(TWISTER);
    prepare(&rig, echo_as_the_twister);
    say(900, "+");
    assert_ok(open_sketch(100));
    assert_ok(make("R F R' F R"));
    assert_string_equal(world.heard, "vaDav");
    assert_int_equal(world.writes, 2);
    assert_int_equal(now_ms(), 900 + 5 * 40);
    finish();
}

static void babble(const char *text)
{
    (void)text;
    say(5, "\xfe whatever\n");
}

TEST(a_sketch_that_never_answers_is_given_its_listed_times)
{
    start(FIVE "answer = none\nbefore_moves = <\nafter_moves = >\nline_end = \\r\\n\n", babble);
    world.port.byte_ns = NS_PER_MS;
    assert_ok(make("R2 L"));
    assert_string_equal(world.heard, "<R2>\r\n<L>\r\n");
    assert_int_equal(world.heard_ns, (6 + 200) * NS_PER_MS);
    assert_int_equal(now_ms(), 6 + 200 + 5 + 100);
    finish();
}

static const char *second_answer;

static void fail_at_second_move(const char *text)
{
    (void)text;
    if (world.writes <= 2)
        say(30, world.writes == 1 ? "ok\n" : second_answer);
    world.is_closed = world.writes == 2 && !second_answer[0];
}

TEST(a_silent_or_garbled_sketch_stops_the_motion_with_its_reason)
{
    static const char *const cases[][2] = {
        {"\n", "stopped: sketch: it did not answer \"L\" within 3.2 s; check that it runs"},
        {"ok", "it printed \"ok\" with no line end, so check answer_is_line"},
        {"\x80\xf8", "it printed \"\\x80\\xf8\" with no line end, so check baud"},
        {"o\x80\n", "it printed \"o\\x80\" instead of \"ok\" after \"L\"; that is garbled"},
        {"not ok\n", "it printed \"not ok\" instead of \"ok\" after \"L\"; if that is harmless"},
        {"ok\nok\n", "it printed \"ok\" when no answer was due"},
        {"hello\n", "it has restarted"},
        {"", "the cable is out"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Rig rig = rig_written(FIVE "stop = STOP\nready = hello\n");
        second_answer = cases[i][0];
        prepare(&rig, fail_at_second_move);
        say(0, "hello\n");
        assert_ok(open_sketch(100));
        assert_refused(make("R L F B"), cases[i][1]);
        finish();
        assert_string_equal(world.heard, *second_answer ? "R\nL\nSTOP\n" : "R\nL\n");
    }
}

TEST(a_sketch_that_does_not_start_is_sent_nothing)
{
    const Rig rig = rig_written(FIVE "ready = hello\nreset_ms = 1500\n");
    prepare(&rig, stay_silent);
    assert_refused(open_sketch(100), "it did not print \"hello\" within 1.5 s");
    assert_int_equal(world.writes, 0);
}

static void answer_slowly(const char *text)
{
    (void)text;
    say(90, "ok\n");
}

TEST(a_stop_sends_its_command_at_once_and_nothing_after_it)
{
    for (int has_command = 0; has_command < 2; has_command++) {
        start(has_command ? FIVE "stop = \\e\n" : FIVE, answer_slowly);
        Driver *driver = hardware_driver(world.hardware);
        assert_ok(append("R L F B") && executor_wait_one(world.executor, &error) &&
                  driver->pause(driver, 10, &error));
        driver->stop(driver, "the test");
        assert_string_equal(world.heard, has_command ? "R\nL\n\x1b\n" : "R\nL\n");
        assert_refused(executor_wait_all(world.executor, &error), "stopped: the test");
        clock_wait_until(&world.clock, 2 * NS_PER_SECOND);
        driver->clear_stop(driver);
        assert_refused(driver->set_positions(driver, (int32_t[JOINT_COUNT]){0}, &error),
                       "must be opened again");
        finish();
        assert_int_equal(world.writes, 2 + has_command);
    }
}

TEST(a_move_that_was_answered_before_a_fault_is_logged)
{
    second_answer = "what?\n";
    start(FIVE, fail_at_second_move);
    Driver *driver = hardware_driver(world.hardware);
    assert_ok(append("R L F"));
    assert_refused(driver->pause(driver, 100, &error), "what?");
    assert_refused(executor_wait_all(world.executor, &error), "what?");
    size_t count = 0;
    executor_log(world.executor, &count);
    assert_int_equal(count, 1);
    finish();
}

static void answer_and_hang_up(const char *text)
{
    answer_ok(text);
    world.is_closed = true;
}

TEST(a_program_may_hang_up_after_its_last_answer)
{
    start(FIVE, answer_and_hang_up);
    Driver *driver = hardware_driver(world.hardware);
    assert_ok(make("R") && driver->pause(driver, 100, &error));
    assert_refused(make("L"), "the cable is out");
    finish();
}

static void answer_late(const char *text)
{
    say(*text == 'R' ? 150 : 20, "ok\n");
}

TEST(late_answers_on_a_serial_line_are_not_left_for_the_next_opening)
{
    const Rig rig = rig_written(FIVE "reset = no\nstop = STOP\n");
    prepare(&rig, answer_late);
    world.port.byte_ns = 1000;
    assert_ok(open_sketch(100));
    Driver *driver = hardware_driver(world.hardware);
    assert_ok(append("R") && driver->pause(driver, 10, &error));
    driver->stop(driver, "the button");
    finish();
    assert_string_equal(world.heard, "R\nSTOP\n");
    assert_int_equal(world.said, 2);
    assert_in_range(now_ms(), 170, 400);
}

RUN_TESTS(CASE(late_answers_on_a_serial_line_are_not_left_for_the_next_opening),
          CASE(each_move_is_a_line_that_waits_for_ok_and_the_sketch_sets_the_pace),
          CASE(a_lower_speed_puts_pauses_between_the_moves),
          CASE(the_revengers_sketch_gets_its_own_spelling_after_its_reset),
          CASE(a_whole_string_goes_in_one_message_however_long),
          CASE(single_characters_are_echoed_one_by_one_in_messages_of_a_limited_length),
          CASE(a_sketch_that_never_answers_is_given_its_listed_times),
          CASE(a_silent_or_garbled_sketch_stops_the_motion_with_its_reason),
          CASE(a_sketch_that_does_not_start_is_sent_nothing),
          CASE(a_stop_sends_its_command_at_once_and_nothing_after_it),
          CASE(a_move_that_was_answered_before_a_fault_is_logged),
          CASE(a_program_may_hang_up_after_its_last_answer))

// Tests of what a series does after a DNF, a stop and a fault, and of the review of a scan.
#include "controller/operations/series.h"
#include "controller/robot/motion.h"
#include "tests/support/support.h"
#include "twin/twin.h"

enum { REVIEW_MS = 60000 };

// A robot on a twin. Its script has a letter for each attempt: . goes well, ? hides the cube from
// the scan, s lets a face slip before the confirming look, x is a stop, e is an emergency stop, and
// f asks the series to finish. X hides the cube, and has a stop come just after that DNF.
static struct {
    Rig rig;
    Clock clock;
    Twin *twin;
    Robot *robot;
    Random random;
    const char *script;
    char outcomes[16]; // + for a solve, and - for a DNF
    size_t done;
    Attempt attempt;
} scripted;

static void on_prompt(void *context, const PromptText *text, bool button_answers)
{
    (void)context, (void)text, (void)button_answers;
    Driver *driver = twin_driver(scripted.twin);
    assert_ok(driver->pause(driver, REVIEW_MS, &error));
    if (*scripted.script == 'x')
        robot_stop(scripted.robot, "a test");
    else
        robot_answer(scripted.robot, PROMPT_CUBE, (Answer){0});
}

static void on_scramble(void *context, const Scramble *scramble)
{
    (void)context, (void)scramble;
}

static void on_armed(void *context, int64_t id)
{
    (void)context, (void)id;
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    (void)context, (void)attempt;
    const char letter = scripted.script[scripted.done];
    if (step == STEP_SCAN && (letter == '?' || letter == 'X')) {
        Cube cube = twin_cube(scripted.twin);
        cube_recolour(&cube, (const uint8_t[]){0, 1, 1, 3, 1, 3});
        twin_load_cube(scripted.twin, &cube);
    } else if (step == STEP_CONFIRM && letter == 's') {
        Cube cube = twin_cube(scripted.twin);
        cube_turn(&cube, turn_make(FACE_F, 1, 1, 1));
        twin_load_cube(scripted.twin, &cube);
    } else if (step == STEP_MOVE && letter == 'x') {
        robot_stop(scripted.robot, "a test");
    } else if (step == STEP_MOVE && letter == 'e') {
        twin_emergency_stop(scripted.twin);
    } else if (step == STEP_MOVE && letter == 'f') {
        robot_finish(scripted.robot);
    }
}

static void on_end(void *context, const Controller *controller, const Attempt *attempt,
                   const char *reason, json_t *record)
{
    (void)context, (void)controller, (void)record;
    const char letter = scripted.script[scripted.done];
    const Cube solved = cube_solved(2);
    if (letter == '?')
        twin_load_cube(scripted.twin, &solved);
    if (letter == 'X')
        robot_stop(scripted.robot, "a test");
    scripted.outcomes[scripted.done++] = reason ? '-' : '+';
    scripted.attempt = *attempt;
}

static Series begin(const char *script, int count, int max_dnfs)
{
    memset(&scripted, 0, sizeof scripted);
    scripted.script = script;
    scripted.rig = rig_sized("quad", 2);
    scripted.rig.attempt.recoveries = 0;
    scripted.rig.cameras.at[0].width = 160;
    scripted.rig.cameras.at[0].height = 120;
    rig_use_twin_motors(&scripted.rig);
    clock_init(&scripted.clock, true);
    const Cube cube = cube_solved(2);
    assert_ok(scripted.twin = twin_new(&scripted.rig, &scripted.clock, &cube, 1, &error));
    RobotConfig config = {.rig = &scripted.rig,
                          .rig_text = "",
                          .clock = &scripted.clock,
                          .listener.on_prompt = on_prompt};
    twin_get_devices(scripted.twin, &config.simulated_driver, config.simulated_cameras);
    assert_ok(scripted.robot = robot_new(&error));
    assert_ok(robot_take_rig(scripted.robot, &config, &error));
    return (Series){
        .count = count,
        .max_dnfs = max_dnfs,
        .scrambler = &scripted.random,
        .speed_percent = 100,
        .thinking = {.tables = test_tables_for(tables_of_cube(2)), .ms = 0, .threads = 1},
        .listener = {.on_scramble = on_scramble,
                     .on_armed = on_armed,
                     .on_step = on_step,
                     .on_end = on_end}};
}

// Returns the state that the robot was left in.
static LatchState end(void)
{
    const LatchState state = robot_latch(scripted.robot)->state;
    robot_free(scripted.robot);
    twin_free(scripted.twin);
    return state;
}

TEST(a_series_goes_on_after_an_unsure_scan_and_after_an_unsolved_cube)
{
    const Series series = begin("?.s?", 4, 3);
    assert_ok(series_run(scripted.robot, &series, &error));
    assert_string_equal(scripted.outcomes, "-+--");
    assert_int_equal(end(), LATCH_READY);
}

TEST(a_series_gives_up_after_too_many_dnfs_in_a_row)
{
    const Series series = begin("??.", 3, 2);
    assert_refused(series_run(scripted.robot, &series, &error), "gave up after 2 DNFs in a row");
    assert_string_equal(scripted.outcomes, "--");
    assert_int_equal(end(), LATCH_READY);
}

TEST(no_series_goes_on_after_a_stop_or_with_lost_positions)
{
    static const struct {
        const char *script;
        int max_dnfs;
        LatchState state;
    } cases[] = {{"x.", 5, LATCH_STOPPED},
                 {"X.", 5, LATCH_STOPPED},
                 {"e.", 5, LATCH_UNKNOWN},
                 {"?.", 0, LATCH_STOPPED}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Series series = begin(cases[i].script, 2, cases[i].max_dnfs);
        assert_false(series_run(scripted.robot, &series, &error));
        assert_string_equal(scripted.outcomes, "-");
        assert_int_equal(end(), cases[i].state);
    }
}

TEST(a_loop_rests_between_attempts_and_finishes_the_one_under_way)
{
    Series series = begin(".f", SERIES_ENDLESS, 5);
    series.pause_s = 100;
    const int64_t start_ns = clock_now_ns(&scripted.clock);
    assert_ok(series_run(scripted.robot, &series, &error));
    assert_string_equal(scripted.outcomes, "++");
    assert_in_range((clock_now_ns(&scripted.clock) - start_ns) / NS_PER_SECOND, 100, 199);
    assert_int_equal(end(), LATCH_READY);
}

TEST(a_review_is_not_timed_and_a_stop_in_it_needs_no_homing)
{
    Series series = begin(".", 1, 0);
    assert_ok(series_run(scripted.robot, &series, &error));
    const Attempt plain = scripted.attempt;
    end();

    series = begin(".", 1, 0);
    series.reviews = true;
    assert_ok(series_run(scripted.robot, &series, &error));
    assert_int_equal(scripted.attempt.review_ns / NS_PER_MS, REVIEW_MS);
    assert_int_equal(scripted.attempt.scan_ms, plain.scan_ms);
    assert_in_range(attempt_total_ms(&scripted.attempt), plain.scan_ms + 1,
                    attempt_total_ms(&plain));
    end();

    series = begin("x", 1, 0);
    series.reviews = true;
    assert_refused(series_run(scripted.robot, &series, &error), "stopped");
    assert_true(end() > LATCH_STOPPED);
}

RUN_TESTS(CASE(a_series_goes_on_after_an_unsure_scan_and_after_an_unsolved_cube),
          CASE(a_series_gives_up_after_too_many_dnfs_in_a_row),
          CASE(no_series_goes_on_after_a_stop_or_with_lost_positions),
          CASE(a_loop_rests_between_attempts_and_finishes_the_one_under_way),
          CASE(a_review_is_not_timed_and_a_stop_in_it_needs_no_homing))

// Tests of the Robot and its operations: on simulated boards, whose pins show its signals, and on
// the twin.
#include "common/base/io/file.h"
#include "common/puzzle/pieces.h"
#include "controller/operations/jog.h"
#include "controller/operations/series.h"
#include "tests/support/bench_rig.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"
#include "twin/motors/twin_motors.h"

enum { FIRST_SIGNAL_PIN = 20, CHANGES_MAX = 16 };

static Robot *robot;
static SimWorld *world;
static struct {
    int count;
    unsigned signals[CHANGES_MAX];
    int64_t at_ns[CHANGES_MAX];
    int64_t press_ns;
    Attempt attempt;
} observed;

static void press_soon(void *context, const PromptText *text, bool button_answers)
{
    (void)context, (void)text, (void)button_answers;
    observed.press_ns = clock_now_ns(&world->clock) + 400 * NS_PER_MS;
}

static void take(const Rig *rig, Clock *clock, Driver *driver, Camera *camera)
{
    assert_ok(robot = robot_new(&error));
    assert_ok(robot_take_rig(robot,
                             &(RobotConfig){.rig = rig,
                                            .rig_text = "",
                                            .clock = clock,
                                            .simulated_driver = driver,
                                            .simulated_cameras = {camera},
                                            .listener.on_prompt = press_soon},
                             &error));
}

// The button is stuck down at first, comes up, and is then pressed.
static void watch_pins(SimWorld *unused)
{
    (void)unused;
    const int64_t now_ns = clock_now_ns(&world->clock);
    unsigned signals = 0;
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        signals |= (unsigned)world->robot.level[1][FIRST_SIGNAL_PIN + signal] << signal;
    if (signals != (observed.count ? observed.signals[observed.count - 1] : 0) &&
        observed.count < CHANGES_MAX) {
        observed.signals[observed.count] = signals;
        observed.at_ns[observed.count++] = now_ns;
    }
    world->robot.start_is_pressed = !observed.press_ns ||
                                    now_ns < observed.press_ns - 100 * NS_PER_MS ||
                                    now_ns >= observed.press_ns;
    world->robot.changes++;
    world->event = watch_pins;
    world->event_ns = now_ns + NS_PER_MS;
}

static void take_world(const Cube *cube)
{
    char *text = file_read_text("tests/samples/rig-v1-mixed.ini", RIG_BYTES_MAX, &error);
    char *whole = NULL;
    assert_ok(
        text &&
        asprintf(&whole,
                 "%s\n[gpio]\nstart_pin = !GPIO27\narmed_lamp_pin = GPIO20\nsolved_lamp_pin = "
                 "GPIO21\nfault_lamp_pin = GPIO22\nbuzzer_pin = GPIO23\ntimer_pin = GPIO24\n",
                 text) > 0);
    world =
        sim_world_new(write_file(scratch_folder(), "rig.ini", whole, strlen(whole)), cube, true, 1);
    free(text);
    free(whole);
    memset(&observed, 0, sizeof observed);
    watch_pins(world);
    assert_ok(world->driver->set_positions(world->driver, world->robot.position, &error));
    take(&world->rig, &world->clock, world->driver, twin_camera(world->robot.twin, 0));
}

static void on_armed(void *context, int64_t id)
{
    (void)context, (void)id;
}

static void on_countdown(void *context, int seconds)
{
    (void)context, (void)seconds;
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    (void)context, (void)step, (void)attempt;
}

static void on_end(void *context, const Controller *controller, const Attempt *attempt,
                   const char *reason, json_t *record)
{
    (void)context, (void)controller, (void)reason, (void)record;
    observed.attempt = *attempt;
}

static Series one_attempt(int countdown_s)
{
    return (Series){.count = 1,
                    .start = START_ON_ANSWER,
                    .countdown_s = countdown_s,
                    .speed_percent = 100,
                    .thinking = {.tables = test_tables(), .ms = 0, .threads = 1},
                    .listener = {.on_armed = on_armed,
                                 .on_countdown = on_countdown,
                                 .on_step = on_step,
                                 .on_end = on_end}};
}

TEST(the_button_starts_the_clock_and_the_outside_timer_agrees_with_it)
{
    const Cube cube = scrambled("R U Fw2");
    take_world(&cube);
    const Series series = one_attempt(0);
    assert_ok(series_run(robot, &series, &error) && pin_robot_is_solved(&world->robot));
    assert_int_equal(observed.count, 4);
    assert_memory_equal(
        observed.signals,
        ((unsigned[]){1U << SIGNAL_ARMED, 1U << SIGNAL_TIMER, 0, 1U << SIGNAL_SOLVED}),
        4 * sizeof(unsigned));
    // The simulated wires are as slow as a serial line, with 2 ms of jitter.
    assert_in_range((observed.attempt.start_ns - observed.press_ns) / NS_PER_MS, 0, 20);
    assert_in_range((observed.at_ns[2] - observed.at_ns[1]) / NS_PER_MS,
                    attempt_total_ms(&observed.attempt) - 10,
                    attempt_total_ms(&observed.attempt) + 40);
    assert_int_equal(robot_latch(robot)->state, LATCH_READY);
    robot_free(robot);
    sim_world_free(world);
}

TEST(a_countdown_beeps_and_a_solved_cube_is_no_record)
{
    const Cube cube = cube_solved(4);
    take_world(&cube);
    Series series = one_attempt(2);
    assert_ok(series.history =
                  history_open(write_file(scratch_folder(), "history.db", "", 0), true, &error));
    assert_refused(series_run(robot, &series, &error), "the cube was not scrambled");
    assert_int_equal(observed.signals[1], 1U << SIGNAL_ARMED | 1U << SIGNAL_BUZZER);
    assert_int_equal(observed.signals[3], observed.signals[1]);
    assert_in_range((observed.attempt.start_ns - observed.press_ns) / NS_PER_MS, 2000, 2020);
    assert_int_equal(observed.signals[observed.count - 1], 1U << SIGNAL_FAULT);
    assert_int_equal(robot_latch(robot)->state, LATCH_READY);
    history_free(series.history);
    robot_free(robot);
    sim_world_free(world);
}

static bool move_by_hand(const char *text)
{
    const Moves *moves = moves_of(text);
    return jog_moves(robot,
                     (JogMoves){.turns = moves->turns, .count = moves->count, .speed_percent = 50},
                     &error);
}

TEST(a_stop_at_rest_is_latched_and_lights_the_lamp_until_homing)
{
    const Cube cube = scrambled("L Dw");
    take_world(&cube);
    assert_ok(move_by_hand("Dw'"));
    sim_world_wait(world, 300);
    assert_refused(world->driver->pause(world->driver, 100, &error), "heard nothing from the host");
    robot_poll(robot);
    for (int ms = 0; ms < 50; ms++) { // on the virtual clock there is no thread to serve the links
        sim_world_wait(world, 1);
        world->driver->start_button(world->driver);
    }
    assert_int_equal(observed.signals[observed.count - 1], 1U << SIGNAL_FAULT);
    assert_refused(move_by_hand("L'"), "needs homing");
    assert_ok(robot_home(robot, false, false, &error) && move_by_hand("L'") &&
              pin_robot_is_solved(&world->robot));
    assert_int_equal(observed.signals[observed.count - 1], 0);
    robot_free(robot);
    sim_world_free(world);
}

static Driver real;
static int64_t stop_ns;

static bool wait_or_stop(Driver *driver, DriverReport *report, Error *failure)
{
    const TwinMotors *motors = (TwinMotors *)driver;
    if (stop_ns && motors->queue[0].report.end_ns > stop_ns) {
        clock_wait_until(motors->clock, stop_ns);
        robot_stop(robot, "the test");
        stop_ns = 0;
    }
    return real.wait(driver, report, failure);
}

static void check_recoveries(const char *name, int trials)
{
    Rig rig = rig_named(name);
    rig.cameras.count = 0;
    rig_use_twin_motors(&rig);
    const Cube cube = cube_solved(rig.kinematics.size);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Driver *driver = twin_driver(bench->twin);
    real = *driver;
    driver->wait = wait_or_stop;
    take(&bench->rig, &bench->clock, driver, NULL);
    Random random = {.state = 1};
    for (int trial = 0; trial < trials; trial++) {
        // Half of them on a grid, which hits the exact middle of turns.
        stop_ns = clock_now_ns(&bench->clock) +
                  (trial % 2 ? 1 + 1000 * (int64_t)random_below(&random, 2000000)
                             : (1 + trial / 2) * NS_PER_MS * 20);
        const char *moves = rig.kinematics.size == 4 ? "(U x Rw' y D2 F)2" : "(U R' D2 F L2 B)5";
        assert_refused(move_by_hand(moves), "stopped: the test");
        assert_int_equal(robot_latch(robot)->state, LATCH_STOPPED);
        robot_reset_requests(robot);
        assert_ok(robot_home(robot, false, false, &error) ||
                  FAIL_IN(&error, "%s, trial %d", name, trial));
        assert_int_equal(robot_latch(robot)->state, LATCH_READY);
    }
    robot_free(robot);
    bench_rig_free(bench);
}

TEST(the_twin_recovers_from_a_stop_at_any_instant)
{
    for (const char *const *name = RIG_NAMES; *name; name++)
        check_recoveries(*name, name == RIG_NAMES ? 200 : 80);
}

RUN_TESTS(CASE(the_button_starts_the_clock_and_the_outside_timer_agrees_with_it),
          CASE(a_countdown_beeps_and_a_solved_cube_is_no_record),
          CASE(a_stop_at_rest_is_latched_and_lights_the_lamp_until_homing),
          CASE(the_twin_recovers_from_a_stop_at_any_instant))

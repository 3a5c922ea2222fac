// Stops and power cuts, on a station with a latch on the disk and simulated boards.
#include "common/base/io/file.h"
#include "controller/operations/jog.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

static const char UNO[] = "rigs/uno.ini";
static const char MIXED[] = "tests/samples/rig-v1-mixed.ini";

static Supervisor supervisor;
static Station station;
static SimWorld *world;

static void ignore_latch(void *context, const Latch *latch)
{
    (void)context, (void)latch;
}

static Hardware *open_boards(const Rig *rig, Clock *clock, const atomic_int *signal, Error *failure)
{
    (void)clock, (void)signal;
    return sim_world_open(world, rig, failure);
}

static void take(void)
{
    supervisor_init(&supervisor);
    assert_ok(station_take(&station,
                           &(StationParts){.robot = {.rig = &world->rig, .clock = &world->clock},
                                           .rig_text = "",
                                           .supervisor = &supervisor,
                                           .on_latch = ignore_latch,
                                           .open_machine = open_boards},
                           &error));
}

static void leave(void)
{
    station_release(&station);
    supervisor_release(&supervisor);
}

// A robot that holds a cube, and whose latch says so. Its ports are not open yet.
static void set_up(const char *rig)
{
    const Cube cube = cube_solved(4);
    world = sim_world_new_unopened(rig, &cube, true, 1, USB_PROMPT);
    setenv("FOURFOLD_STATE", scratch_folder(), 1);
    take();
    assert_ok(latch_save(&station.latch, LATCH_READY, "", world->robot.position, &error));
}

static void tear_down(void)
{
    leave();
    sim_world_free(world);
}

static bool make_moves(const char *text)
{
    const Moves *moves = moves_of(text);
    const JogMoves jog = {moves->turns, moves->count, 100, NULL, NULL};
    return station_begin(&station, &error) &&
           station_end(&station, jog_moves(&station, &jog, &error), &error);
}

static void in_ms(int ms, void (*event)(SimWorld *))
{
    world->event = event;
    world->event_ns = clock_now_ns(&world->clock) + ms * NS_PER_MS;
}

// On the virtual clock no thread serves the links, so this does.
static void idle(int ms)
{
    while (ms-- > 0) {
        sim_world_wait(world, 1);
        station_watch(&station);
    }
}

static void set_emergency_stop(bool is_open)
{
    world->robot.emergency_stop_is_open = is_open;
    world->robot.changes++;
}

static void press_emergency_stop(SimWorld *unused)
{
    (void)unused;
    set_emergency_stop(true);
}

static void check_only_an_empty_robot_homes(void)
{
    set_emergency_stop(false);
    leave();
    take();
    assert_int_equal(station.latch.state, LATCH_UNKNOWN);
    assert_refused(make_moves("R"), "take the cube out");
    assert_refused(station_home(&station, false, false, &error), "take the cube out");
    pin_robot_take_cube_out(&world->robot);
    assert_ok(station_home(&station, true, false, &error));
    assert_ok(station_home(&station, false, false, &error));
    assert_ok(make_moves("R U U' R'") && pin_robot_is_solved(&world->robot));
    tear_down();
}

TEST(an_emergency_stop_in_motion_makes_the_steppers_positions_unknown)
{
    set_up(UNO);
    in_ms(700, press_emergency_stop);
    assert_refused(make_moves("R U F"), "the stop input is open");
    check_only_an_empty_robot_homes();
}

TEST(so_does_one_that_is_pressed_and_released_before_the_first_motion)
{
    set_up(UNO);
    assert_ok(station_connect_motors(&station, &error));
    set_emergency_stop(true);
    idle(30);
    set_emergency_stop(false);
    idle(30);
    assert_refused(make_moves("R"), "board uno: the stop input is open");
    check_only_an_empty_robot_homes();
}

TEST(so_does_one_that_is_open_when_a_command_begins)
{
    set_up(UNO);
    set_emergency_stop(true);
    assert_refused(make_moves("R"), "the stop input is open");
    check_only_an_empty_robot_homes();
}

static void ask_to_stop(SimWorld *unused)
{
    (void)unused;
    supervisor_stop(&supervisor, "the test");
}

TEST(so_does_one_that_follows_an_ordinary_stop)
{
    set_up(UNO);
    assert_ok(station_begin(&station, &error));
    station.driver->stop(station.driver, "the test");
    assert_refused(station_end(&station, true, &error), "the test");
    assert_int_equal(station.latch.state, LATCH_STOPPED);
    set_emergency_stop(true);
    idle(30);
    check_only_an_empty_robot_homes();
}

static void check_nothing_has_moved(const int32_t before[JOINT_COUNT])
{
    sim_world_wait(world, 100);
    assert_memory_equal(world->robot.position, before, sizeof world->robot.position);
}

TEST(a_stop_while_the_board_opens_moves_nothing_and_keeps_the_latch)
{
    for (int empty = 0; empty < 2; empty++) {
        set_up(UNO);
        const PinRobot before = world->robot;
        in_ms(50, ask_to_stop);
        assert_refused(station_home(&station, empty, false, &error), "stopped: the test");
        check_nothing_has_moved(before.position);
        assert_int_equal(station.latch.state, LATCH_READY);
        tear_down();
    }
}

TEST(after_a_stop_no_servo_is_placed)
{
    set_up(UNO);
    const PinRobot before = world->robot;
    assert_ok(station_begin_afresh(&station, &error));
    supervisor_stop(&supervisor, "the test");
    const int32_t open[JOINT_COUNT] = {0, 1000, 0, 1000, 0, 1000, 0, 1000};
    assert_refused(station.driver->set_positions(station.driver, open, &error), "stopped: the test");
    check_nothing_has_moved(before.position);
    tear_down();
}

TEST(no_slide_opens_while_the_emergency_stop_is_open)
{
    for (int rig = 0; rig < 2; rig++) {
        set_up(rig ? MIXED : UNO);
        const PinRobot before = world->robot;
        set_emergency_stop(true);
        assert_refused(station_home(&station, true, false, &error), "the stop input is open");
        check_nothing_has_moved(before.position);
        tear_down();
    }
}

RUN_TESTS(CASE(an_emergency_stop_in_motion_makes_the_steppers_positions_unknown),
          CASE(so_does_one_that_is_pressed_and_released_before_the_first_motion),
          CASE(so_does_one_that_is_open_when_a_command_begins),
          CASE(so_does_one_that_follows_an_ordinary_stop),
          CASE(a_stop_while_the_board_opens_moves_nothing_and_keeps_the_latch),
          CASE(after_a_stop_no_servo_is_placed),
          CASE(no_slide_opens_while_the_emergency_stop_is_open))

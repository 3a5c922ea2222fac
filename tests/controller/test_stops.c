// Tests of stops and power cuts, on a robot with a latch on the disk and simulated boards.
#include "common/base/io/file.h"
#include "controller/operations/jog.h"
#include "tests/support/bench_rig.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

static const char UNO[] = "rigs/uno.ini";
static const char MIXED[] = "tests/samples/rig-v1-mixed.ini";

static Robot *robot;
static Rig rig_without_cameras;
static SimWorld *world;

static Hardware *open_boards(const Rig *rig, Clock *clock, const atomic_int *signal, Error *failure)
{
    (void)clock, (void)signal;
    return sim_world_open(world, rig, failure);
}

static void take(void)
{
    rig_without_cameras = world->rig;
    rig_without_cameras.cameras.count = 0;
    assert_ok(robot = robot_new(&error));
    assert_ok(robot_take_rig(robot,
                             &(RobotConfig){.rig = &rig_without_cameras,
                                            .rig_text = "",
                                            .clock = &world->clock,
                                            .open_hardware = open_boards},
                             &error));
}

static void leave(void)
{
    robot_free(robot);
}

// A robot that holds a cube, and whose latch says so. Its ports are not open yet.
static void set_up(const char *rig)
{
    const Cube cube = cube_solved(4);
    world = sim_world_new_unopened(rig, &cube, true, 1, USB_PROMPT);
    setenv("FOURFOLD_STATE", scratch_folder(), 1);
    Latch latch;
    assert_ok(latch_take(&latch, &world->rig, &error));
    assert_ok(latch_save(&latch, LATCH_READY, "", world->robot.position, &error));
    latch_release(&latch);
    take();
}

static void tear_down(void)
{
    leave();
    sim_world_free(world);
}

static bool make_moves(const char *text)
{
    const Moves *moves = moves_of(text);
    return jog_moves(robot,
                     (JogMoves){.turns = moves->turns, .count = moves->count, .speed_percent = 100},
                     &error);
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
        robot_poll(robot);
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
    assert_int_equal(robot_latch(robot)->state, LATCH_UNKNOWN);
    assert_refused(make_moves("R"), "take the cube out");
    assert_refused(robot_home(robot, false, false, &error), "take the cube out");
    pin_robot_take_cube_out(&world->robot);
    assert_ok(robot_home(robot, true, false, &error));
    assert_ok(robot_home(robot, false, false, &error));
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

TEST(an_emergency_stop_released_before_the_first_motion_loses_the_positions)
{
    set_up(UNO);
    assert_ok(robot_open_devices(robot, &error));
    set_emergency_stop(true);
    idle(30);
    set_emergency_stop(false);
    idle(30);
    assert_refused(make_moves("R"), "board uno: the stop input is open");
    check_only_an_empty_robot_homes();
}

TEST(an_emergency_stop_that_is_open_when_a_command_begins_loses_the_positions)
{
    set_up(UNO);
    set_emergency_stop(true);
    assert_refused(make_moves("R"), "the stop input is open");
    check_only_an_empty_robot_homes();
}

static void ask_to_stop(SimWorld *unused)
{
    (void)unused;
    robot_stop(robot, "the test");
}

// Returns the path of a rig of claws whose opposite wrists are on different boards.
static const char *claws_on_two_boards(void)
{
    static const char *const edits[][2] = {{"[wrist L]\non = one", "[wrist L]\non = two"},
                                           {"[wrist B]\non = two", "[wrist B]\non = one"},
                                           {"depth_3", ";epth_3"}};
    char *motors = file_read_text("tests/support/pair-to-a-board.ini", RIG_BYTES_MAX, &error);
    assert_ok(motors);
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        memcpy(strstr(motors, edits[i][0]), edits[i][1], strlen(edits[i][1]));
    char text[2048];
    snprintf(text, sizeof text,
             "%s[rig]\nmechanism = claws\nstart_depth = 1\n[arm all]\nlayers = 2\n", motors);
    free(motors);
    return write_file(scratch_folder(), "claws.ini", text, strlen(text));
}

static bool stop_in_a_rotation(RobotMotion *motion, void *context, Error *failure)
{
    (void)context;
    Driver *driver = motion_driver(motion);
    Controller *controller = motion_new_controller(motion, 100, failure);
    const Pose between = gripping(ARM_R, 1, 1);
    Pose rotated = between;
    rotated.at[joint_of_wrist(ARM_R)] = 1;
    rotated.at[joint_of_wrist(ARM_L)] = -1;
    Group group = group_between(&world->rig, &controller->state.pose, between);
    assert_ok(controller_follow(controller, &(Plan){&group, 1, 1}, &error));
    group = group_between(&world->rig, &between, rotated);
    assert_ok(executor_append(controller->executor, &(Plan){&group, 1, 1}, &error));
    while (!world->robot.position[joint_of_wrist(ARM_R)])
        assert_ok(driver->pause(driver, 1, &error));
    robot_stop(robot, "the test");
    return true;
}

TEST(homing_squares_a_cube_that_two_boards_were_rotating_between_them)
{
    set_up(claws_on_two_boards());
    assert_refused(robot_run_motion(robot, (MotionKind){0}, stop_in_a_rotation, NULL, &error),
                   "stopped: the test");
    assert_in_range(robot_latch(robot)->steps[joint_of_wrist(ARM_R)], 80, 320);
    robot_reset_requests(robot);
    assert_ok(robot_home(robot, false, false, &error));
    assert_ok(make_moves("R R'") && pin_robot_is_solved(&world->robot));
    tear_down();
}

static bool stop_the_driver(RobotMotion *motion, void *context, Error *failure)
{
    (void)context, (void)failure;
    motion_driver(motion)->stop(motion_driver(motion), "the test");
    return true;
}

TEST(an_emergency_stop_after_an_ordinary_stop_loses_the_positions)
{
    set_up(UNO);
    assert_refused(robot_run_motion(robot, (MotionKind){0}, stop_the_driver, NULL, &error),
                   "the test");
    assert_int_equal(robot_latch(robot)->state, LATCH_STOPPED);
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
        assert_refused(robot_home(robot, empty, false, &error), "stopped: the test");
        check_nothing_has_moved(before.position);
        assert_int_equal(robot_latch(robot)->state, LATCH_READY);
        tear_down();
    }
}

static bool open_the_servos_after_a_stop(RobotMotion *motion, void *context, Error *failure)
{
    (void)context;
    robot_stop(robot, "the test");
    robot_reset_requests(robot); // in mid-motion this must not take the stop back
    const int32_t open[JOINT_COUNT] = {0, 1000, 0, 1000, 0, 1000, 0, 1000};
    Driver *driver = motion_driver(motion);
    return driver->set_positions(driver, open, failure);
}

TEST(after_a_stop_no_servo_is_placed)
{
    set_up(UNO);
    const PinRobot before = world->robot;
    assert_refused(robot_run_motion(robot, (MotionKind){.finds_positions = true},
                                    open_the_servos_after_a_stop, NULL, &error),
                   "stopped: the test");
    check_nothing_has_moved(before.position);
    tear_down();
}

TEST(no_slide_opens_while_the_emergency_stop_is_open)
{
    for (int rig = 0; rig < 2; rig++) {
        set_up(rig ? MIXED : UNO);
        const PinRobot before = world->robot;
        set_emergency_stop(true);
        assert_refused(robot_home(robot, true, false, &error), "the stop input is open");
        check_nothing_has_moved(before.position);
        tear_down();
    }
}

static bool call_out_of_order(RobotMotion *motion, void *context, Error *failure)
{
    (void)context;
    char path[PATH_MAX];
    assert_ok(file_join_path(path, robot_latch(robot)->folder, "robot.json", &error));
    char *saved = file_read_text(path, 4096, &error);
    assert_non_null(strstr(saved, "the program ended in mid-motion"));
    free(saved);
    assert_refused(robot_home(robot, true, false, &error), "in the middle of a motion");
    assert_refused(make_moves("R"), "in the middle of a motion");
    assert_refused(robot_take_rig(robot, motion_config(motion), &error),
                   "in the middle of a motion");
    robot_drop_rig(robot);
    return motion_check_continue(motion, failure);
}

TEST(a_motion_is_latched_first_and_calls_out_of_order_are_refused)
{
    set_up(UNO);
    assert_ok(robot_run_motion(robot, (MotionKind){0}, call_out_of_order, NULL, &error));
    assert_int_equal(robot_latch(robot)->state, LATCH_READY);
    robot_drop_rig(robot);
    assert_refused(make_moves("R"), "the robot has no rig");
    assert_refused(robot_home(robot, true, false, &error), "the robot has no rig");
    tear_down();
}

RUN_TESTS(CASE(homing_squares_a_cube_that_two_boards_were_rotating_between_them),
          CASE(a_motion_is_latched_first_and_calls_out_of_order_are_refused),
          CASE(an_emergency_stop_in_motion_makes_the_steppers_positions_unknown),
          CASE(an_emergency_stop_released_before_the_first_motion_loses_the_positions),
          CASE(an_emergency_stop_that_is_open_when_a_command_begins_loses_the_positions),
          CASE(an_emergency_stop_after_an_ordinary_stop_loses_the_positions),
          CASE(a_stop_while_the_board_opens_moves_nothing_and_keeps_the_latch),
          CASE(after_a_stop_no_servo_is_placed),
          CASE(no_slide_opens_while_the_emergency_stop_is_open))

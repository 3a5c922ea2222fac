// Tests of one motor, input or output at a time, on a simulated board whose pins drive the twin.
#include "common/base/io/file.h"
#include "controller/operations/jog.h"
#include "controller/robot/bringup/motor_test.h"
#include "controller/robot/bringup/partial_rig.h"
#include "controller/robot/bringup/pin_test.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

enum { WRIST_R = 0, SLIDE_R = 1, SLIDE_L = 3, BUZZER_PIN = 10 };

#define BOARD "[board uno]\nport = /dev/null/uno\nstop_pin = A0\n"
#define STEPPER "[wrist R]\nstep_pin = D2\ndir_pin = D5\nenable_pin = !D8\nhome_pin = !D9\n"

static SimWorld *world;
static Robot *robot;
static Rig rig;
static Error lack;
static char seen[512];
static bool stops_each_move;
static int openings, fastest_us;

static Hardware *open_on_world(const Rig *opened, Clock *clock, const atomic_int *signal,
                               Error *failure)
{
    (void)clock, (void)signal;
    openings++;
    return sim_world_open(world, opened, failure);
}

static void stop_when_sent(void *context, const Batch *batch)
{
    (void)batch;
    if (*(bool *)context)
        robot_stop(robot, "the button");
}

static void ignore_end(void *context)
{
    (void)context;
}

static void ignore_positions(void *context, const int32_t steps[JOINT_COUNT])
{
    (void)context, (void)steps;
}

// Starts the program afresh, as each command does. NULL is the whole of rigs/uno.ini.
static void take_rig(const char *text)
{
    robot_free(robot);
    lack = (Error){0};
    rig = world->rig;
    assert_ok(!text || rig_parse_unfinished(text, "one", 0, &rig, &lack, &error));
    assert_ok(robot = robot_new(&error));
    assert_ok(robot_take_rig(
        robot,
        &(RobotConfig){.rig = &rig,
                       .rig_text = "",
                       .lack = text ? &lack : NULL,
                       .clock = &world->clock,
                       .observer = {stop_when_sent, ignore_end, ignore_positions, &stops_each_move},
                       .open_hardware = open_on_world},
        &error));
}

static void end_world(void)
{
    robot_free(robot);
    robot = NULL;
    if (world)
        sim_world_free(world);
    world = NULL;
}

static void new_world(const char *text)
{
    const Cube cube = cube_solved(4);
    end_world();
    setenv("FOURFOLD_STATE", scratch_folder(), 1);
    world = sim_world_new_unopened("rigs/uno.ini", &cube, false, 1, USB_PROMPT);
    *seen = '\0';
    openings = 0;
    take_rig(text);
}

static bool test_motor(int joint, int amount, bool is_empty)
{
    robot_reset_requests(robot);
    return motor_test_run(robot, (MotorTest){joint, amount, is_empty}, &error);
}

static void after_ms(int ms, void (*event)(SimWorld *))
{
    world->event = event;
    world->event_ns = clock_now_ns(&world->clock) + ms * NS_PER_MS;
}

TEST(a_file_with_one_motor_moves_it_a_little_and_slowly_but_cannot_home)
{
    new_world(BOARD STEPPER);
    const int32_t start = world->robot.position[WRIST_R];
    assert_refused(test_motor(WRIST_R, 26, true), "1 to 25 steps");
    assert_refused(test_motor(WRIST_R, 0, true), "1 to 25 steps");
    assert_int_equal(openings, 0);
    assert_ok(test_motor(WRIST_R, 25, true));
    assert_int_equal(world->robot.position[WRIST_R], start + 25);
    const int64_t before_ns = clock_now_ns(&world->clock);
    assert_ok(test_motor(WRIST_R, -25, true));
    assert_true(clock_now_ns(&world->clock) - before_ns >= NS_PER_SECOND);
    assert_int_equal(world->robot.position[WRIST_R], start);
    assert_int_equal(openings, 1);
    assert_refused(robot_home(robot, true, true, &error), "it needs [slide R], [wrist L]");
    assert_refused(jog_release(robot, &error), "not finished");
    end_world();
}

static void watch_servo(SimWorld *unused)
{
    static int last_us;
    (void)unused;
    const int pulse_us = board_servo_pulse(&world->boards[0].board, SLIDE_R);
    if (pulse_us && !*seen)
        snprintf(seen, sizeof seen, "%d", last_us = pulse_us);
    if (pulse_us && abs(pulse_us - last_us) > fastest_us)
        fastest_us = abs(pulse_us - last_us);
    last_us = pulse_us;
    after_ms(100, watch_servo);
}

TEST(one_servo_goes_slowly_from_rest_or_from_its_last_pulse_and_no_other_gets_a_pulse)
{
    new_world(NULL);
    assert_refused(test_motor(SLIDE_R, 2101, true), "from 800 to 2100 microseconds");
    watch_servo(world);
    assert_ok(test_motor(SLIDE_R, 1400, true));
    assert_string_equal(seen, "1000");
    assert_int_equal(world->robot.position[SLIDE_R], 1400);
    assert_int_equal(board_servo_pulse(&world->boards[0].board, SLIDE_L), 0);
    take_rig(NULL);
    sim_board_reset(&world->boards[0]);
    *seen = '\0';
    assert_ok(test_motor(SLIDE_R, 1300, true));
    assert_string_equal(seen, "1400");
    assert_in_range(fastest_us, 20, 50);
    end_world();
}

TEST(a_test_is_refused_while_it_could_drop_a_cube_and_leaves_the_robot_to_be_homed)
{
    new_world(NULL);
    assert_refused(test_motor(SLIDE_R, 1000, false), "--empty");
    assert_refused(test_motor(WRIST_R, 10, false), "--empty");
    assert_int_equal(openings, 0);
    assert_ok(robot_home(robot, true, false, &error) && robot_home(robot, false, false, &error));
    assert_refused(test_motor(SLIDE_R, 1000, true), "the arms hold a cube");
    assert_refused(test_motor(WRIST_R, 10, true), "the arms hold a cube");
    assert_int_equal(robot_latch(robot)->state, LATCH_READY);
    assert_true(pin_robot_holds(&world->robot));
    take_rig(NULL);
    assert_refused(pin_test_switch_output(robot, SIGNAL_FAULT, 1, &error), "may hold a cube");
    assert_int_equal(openings, 1);

    pin_robot_take_cube_out(&world->robot);
    assert_ok(jog_release(robot, &error));
    assert_ok(test_motor(SLIDE_R, 1100, false));
    assert_refused(test_motor(SLIDE_R, 1000, false), "--empty");
    take_rig(NULL);
    assert_refused(jog_grip(robot, &error), "a motor has been tested");
    assert_ok(test_motor(WRIST_R, 10, true));
    assert_ok(robot_home(robot, true, false, &error));
    assert_int_equal(world->robot.position[SLIDE_R], 1000);
    end_world();
}

static void open_stop(SimWorld *unused)
{
    (void)unused;
    world->robot.emergency_stop_is_open = true;
    world->robot.changes++;
}

TEST(a_stop_or_the_emergency_stop_ends_a_test_and_keeps_one_from_starting)
{
    new_world(BOARD STEPPER);
    assert_ok(test_motor(WRIST_R, 1, true));
    robot_stop(robot, "the test");
    assert_refused(motor_test_run(robot, (MotorTest){WRIST_R, 25, true}, &error), "the test");
    stops_each_move = true;
    assert_refused(test_motor(WRIST_R, 25, true), "stopped: the button");
    stops_each_move = false;
    assert_int_equal(world->robot.steps_made[WRIST_R], 1);

    after_ms(400, open_stop);
    assert_refused(test_motor(WRIST_R, 25, true), "the stop input is open");
    const int64_t made = world->robot.steps_made[WRIST_R];
    assert_in_range(made, 5, 15);
    assert_refused(test_motor(WRIST_R, 25, true), "the stop input is open");
    world->robot.emergency_stop_is_open = false;
    world->robot.changes++;
    sim_world_wait(world, 10);
    assert_ok(test_motor(WRIST_R, 5, true));
    assert_int_equal(world->robot.steps_made[WRIST_R], made + 5);
    end_world();
}

// Each change that is seen brings about the next.
static void on_input(void *context, const RigInput *input, InputState state)
{
    (void)context;
    snprintf(seen + strlen(seen), sizeof seen - strlen(seen), "%s %d; ", input->name.text,
             state.is_active);
    if (input->kind == INPUT_HOME && !state.is_active)
        world->robot.position[WRIST_R] = 0;
    else if (input->kind == INPUT_HOME)
        world->robot.emergency_stop_is_open = true;
    else if (state.is_active)
        world->robot.emergency_stop_is_open = false;
    world->robot.changes++;
}

TEST(inputs_are_watched_also_past_the_emergency_stop)
{
    new_world(BOARD STEPPER);
    assert_ok(pin_test_watch_inputs(robot, (InputWatch){300, on_input, NULL}, &error));
    assert_string_equal(seen, "emergency stop 0; home sensor of wrist R 0; home sensor of wrist R "
                              "1; emergency stop 1; emergency stop 0; ");
    assert_int_equal(world->robot.steps_made[WRIST_R], 0);
    world->boards[0].is_unplugged = true;
    assert_refused(pin_test_watch_inputs(robot, (InputWatch){1000, on_input, NULL}, &error),
                   "lost");
    end_world();
}

static void ignore_input(void *context, const RigInput *input, InputState state)
{
    (void)context, (void)input, (void)state;
}

TEST(watching_keeps_a_homed_robot_homed_unless_its_steppers_lose_their_power)
{
    new_world(NULL);
    assert_ok(robot_home(robot, true, false, &error));
    take_rig(NULL);
    assert_ok(pin_test_watch_inputs(robot, (InputWatch){100, ignore_input, NULL}, &error));
    assert_int_equal(robot_latch(robot)->state, LATCH_OPEN);
    after_ms(50, open_stop);
    assert_ok(pin_test_watch_inputs(robot, (InputWatch){100, ignore_input, NULL}, &error));
    assert_int_equal(robot_latch(robot)->state, LATCH_UNKNOWN);
    end_world();
}

static void note_buzzer(SimWorld *unused)
{
    (void)unused;
    *seen = world->robot.level[0][BUZZER_PIN] ? '1' : '0';
}

TEST(an_output_is_on_for_its_time_with_no_motor_in_the_file)
{
    new_world(BOARD "buzzer_pin = D10\n");
    assert_ok(pin_test_watch_inputs(robot, (InputWatch){0, ignore_input, NULL}, &error));
    assert_false(world->robot.level[0][BUZZER_PIN]);
    after_ms(450, note_buzzer);
    assert_ok(pin_test_switch_output(robot, SIGNAL_BUZZER, 500, &error));
    assert_int_equal(*seen, '1');
    sim_world_wait(world, 30);
    assert_false(world->robot.level[0][BUZZER_PIN]);
    end_world();
}

TEST(a_test_needs_the_lights_pwm_chip_only_if_it_is_of_the_light)
{
    PartialRig partial;
    assert_ok(rig_parse_unfinished("[gpio]\nlight_pin = 18\nlight_percent = 10\n", "one", 0, &rig,
                                   &lack, &error));
    partial_rig_make(&rig, (RigPortion){.devices = 1}, &partial);
    assert_int_equal(wiring_devices_with_light(&partial.rig.wiring), 0);
    partial_rig_make(&rig, (RigPortion){.devices = 1, .has_pwm_light = true}, &partial);
    assert_int_equal(wiring_devices_with_light(&partial.rig.wiring), 1);
}

RUN_TESTS(CASE(a_file_with_one_motor_moves_it_a_little_and_slowly_but_cannot_home),
          CASE(one_servo_goes_slowly_from_rest_or_from_its_last_pulse_and_no_other_gets_a_pulse),
          CASE(a_test_is_refused_while_it_could_drop_a_cube_and_leaves_the_robot_to_be_homed),
          CASE(a_stop_or_the_emergency_stop_ends_a_test_and_keeps_one_from_starting),
          CASE(inputs_are_watched_also_past_the_emergency_stop),
          CASE(watching_keeps_a_homed_robot_homed_unless_its_steppers_lose_their_power),
          CASE(an_output_is_on_for_its_time_with_no_motor_in_the_file),
          CASE(a_test_needs_the_lights_pwm_chip_only_if_it_is_of_the_light))

// Tests what the compiled firmware does with each pin of each board, from a rig file onwards.
#include "common/base/io/text.h"
#include "tests/hardware/firmware/chip_world.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

enum { WRISTS = 6, WRIST_R = 0, TEXT_MAX = 4096 };
static const char DIRECT[] = "[rig]\nmechanism = direct\n[wrist all]\nsteps_per_turn = 1600\n"
                             "speed = 8000\nacceleration = 400000\n[board b]\nport = x\n";

static ChipWorld *chips;
static SimWorld *world;
static ChipBoard *board;

static void start_on(const char *path)
{
    const Cube cube = cube_solved(rig_named(path).kinematics.size);
    chips = chip_world_new(path, &cube, true);
    world = chips->world;
    board = chips->boards;
}

static void start(const char *text)
{
    start_on(write_file(scratch_folder(), "rig.ini", text, strlen(text)));
}

static void open_and_place(void)
{
    sim_world_reopen(world);
    assert_ok(world->driver->set_positions(world->driver, world->robot.position, &error));
}

// Six steppers with these keys in the board's section and for each wrist. `wrist_keys` may be
// short.
static void start_direct(const char *board_keys, const char *const wrist_keys[WRISTS])
{
    char text[TEXT_MAX] = "";
    text_append(text, sizeof text, "%s%s\n", DIRECT, board_keys);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        text_append(text, sizeof text, "[wrist %c]\nstep_pin = D%d\ndir_pin = D8\n%s\n",
                    arm_letter(arm), 2 + (int)arm, wrist_keys[arm] ? wrist_keys[arm] : "");
    start(text);
}

static void submit_turn(int joint, int32_t target, int ms)
{
    const Batch batch = {.count = 1,
                         .segments = {{.joint = joint,
                                       .target_steps = target,
                                       .start_ns = clock_now_ns(&world->clock),
                                       .duration_ns = ms * NS_PER_MS,
                                       .ramp_ns = ms < 60 ? ms * NS_PER_MS / 2 : 30 * NS_PER_MS}}};
    assert_ok(world->driver->submit(world->driver, &batch, &error));
}

static void turn(int joint, int32_t target, int ms)
{
    submit_turn(joint, target, ms);
    assert_ok(world->driver->wait(world->driver, &(DriverReport){0}, &error));
}

static DeviceInputs inputs_after(int ms)
{
    DeviceInputs inputs[DEVICES_MAX];
    assert_ok(world->driver->pause(world->driver, ms, &error));
    assert_ok(hardware_read_inputs(world->hardware, inputs, &error));
    return inputs[0];
}

// The board's pins are in a ring. Wrist n has the three at `first` + n, and 6 and 12 further on.
static void check_pins_from(const BoardModel *model, int first)
{
    const int count = model->digital_end - BOARD_FIRST_PIN;
    char text[TEXT_MAX] = "";
    int homes[WRISTS];
    text_append(text, sizeof text, "%smodel = %s\n", DIRECT, model->name);
    for (int i = 0; i < WRISTS; i++) {
        homes[i] = BOARD_FIRST_PIN + (first + 2 * WRISTS + i) % count;
        text_append(text, sizeof text,
                    "[wrist %c]\nstep_pin = %s%d\ndir_pin = %d\nhome_pin = !%d\n",
                    arm_letter((Arm)i), i % 2 ? "!" : "", BOARD_FIRST_PIN + (first + i) % count,
                    BOARD_FIRST_PIN + (first + WRISTS + i) % count, homes[i]);
    }
    start(text);
    open_and_place();
    for (int i = 0; i < WRISTS; i++) {
        const int joint = joint_of_wrist((Arm)i);
        turn(joint, 5 + i, 15);
        turn(joint, 2, 15);
        assert_int_equal(world->robot.position[joint], 2);
        assert_int_equal(world->robot.steps_made[joint], 8 + 2 * i);
        for (int other = 0; other < WRISTS; other++)
            board->forced_mv[homes[other]] = other == i ? 0 : SWITCH_OPEN;
        assert_int_equal(inputs_after(15).active_homes, 1U << joint);
    }
    chip_world_free(chips);
}

TEST(every_pin_can_be_a_step_pin_a_direction_pin_and_an_input)
{
    static const char *const MODELS[] = {"uno", "mega"};
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        const BoardModel *model = board_model_named(MODELS[i]);
        for (int first = 0; first < model->digital_end - BOARD_FIRST_PIN; first += WRISTS)
            check_pins_from(model, first);
    }
}

TEST(only_an_input_that_asks_for_a_pull_up_has_one)
{
    start_direct("", (const char *[WRISTS]){"home_pin = D9", "home_pin = D10 pull-up",
                                            "home_pin = D11 pull-down", "home_pin = D12 no-pull",
                                            "home_pin = A0 above 500",
                                            "home_pin = A1 above 500 pull-up"});
    sim_world_reopen(world);
    for (int pin = 9; pin < 20; pin++)
        assert_int_equal(chip_is_pulled_up(&board->chip, pin), pin == 9 || pin == 10 || pin == 15);
    board->forced_mv[9] = board->forced_mv[11] = SWITCH_OPEN;
    assert_int_equal(inputs_after(15).active_homes & 0x11, 1U << joint_of_wrist(ARM_R));
    board->forced_mv[11] = CHIP_SUPPLY_MV;
    assert_true(inputs_after(15).active_homes & 1U << joint_of_wrist(ARM_F));
    chip_world_free(chips);
}

// simavr's converter gives millivolts times 1023 over the supply, rounded down.
static int millivolts_of(int level)
{
    return (level * CHIP_SUPPLY_MV + ANALOGUE_LEVEL_MOST - 1) / ANALOGUE_LEVEL_MOST;
}

static void check_thresholds(const char *model, const int channels[WRISTS])
{
    char keys[WRISTS + 1][64];
    const char *wrist_keys[WRISTS];
    for (int i = 0; i < WRISTS; i++) {
        snprintf(keys[i], sizeof keys[i], "home_pin = A%d %s %d", channels[i],
                 i % 2 ? "below" : "above", 100 + 150 * i);
        wrist_keys[i] = keys[i];
    }
    snprintf(keys[WRISTS], sizeof keys[WRISTS], "model = %s", model);
    start_direct(keys[WRISTS], wrist_keys);
    sim_world_reopen(world);
    for (int beyond = -1; beyond <= 1; beyond++) {
        unsigned expected = 0;
        for (int i = 0; i < WRISTS; i++) {
            board->forced_mv[board->chip.model->first_analogue + channels[i]] =
                millivolts_of(100 + 150 * i + beyond);
            expected |= (unsigned)(i % 2 ? beyond < 0 : beyond > 0) << joint_of_wrist((Arm)i);
        }
        assert_int_equal(inputs_after(50).active_homes, expected);
        const DeviceInputs inputs = inputs_after(200);
        for (int i = 0; i < WRISTS; i++)
            assert_int_equal(inputs.home_levels[joint_of_wrist((Arm)i)], 100 + 150 * i + beyond);
    }
    chip_world_free(chips);
}

TEST(an_analogue_input_changes_at_its_threshold_and_reports_its_level)
{
    check_thresholds("uno", (const int[]){0, 1, 2, 3, 4, 5});
    check_thresholds("nano", (const int[]){6, 7, 0, 5, 1, 2});
    check_thresholds("mega", (const int[]){15, 0, 8, 7, 12, 4});
}

TEST(a_board_of_another_model_is_refused_before_any_pin_is_driven)
{
    start_on("rigs/ramps.ini");
    const Rig uno = rig_named("rigs/twister.ini");
    assert_refused(sim_world_open(world, &uno, &error),
                   "has an atmega2560, but the rig file makes it an Uno");
    for (int pin = BOARD_FIRST_PIN; pin < CHIP_PINS; pin++)
        assert_false(chip_is_output(&board->chip, pin));
    chip_world_free(chips);
}

static int enabled_count(void)
{
    int count = 0;
    EACH_JOINT (joint, &world->rig.kinematics)
        count += pin_robot_is_enabled(&world->robot, joint);
    return count;
}

TEST(ten_enable_pins_switch_on_for_a_motion_and_off_when_idle)
{
    start_on("rigs/revenger-mega.ini");
    world->rig.wiring.devices[0].idle_ms = 100;
    open_and_place();
    assert_int_equal(enabled_count(), 0);
    turn(WRIST_R, 50, 80);
    assert_int_equal(enabled_count(), 10);
    assert_ok(world->driver->pause(world->driver, 110, &error));
    assert_int_equal(enabled_count(), 0);
    chip_world_free(chips);
}

static void start_long_turn_without_enable(void)
{
    start_direct("stop_pin = A0\nidle_ms = 100", (const char *[WRISTS]){0});
    open_and_place();
    assert_int_equal(enabled_count(), WRISTS);
    submit_turn(WRIST_R, 1600, 240);
    assert_ok(world->driver->pause(world->driver, 100, &error));
}

TEST(without_an_enable_pin_a_stop_brakes_and_the_motors_hold_for_good)
{
    int32_t steps[JOINT_COUNT];
    start_long_turn_without_enable();
    world->driver->stop(world->driver, "a test");
    assert_true(world->driver->get_positions(world->driver, steps));
    assert_in_range(steps[WRIST_R], 400, 1200);
    sim_world_wait(world, 400);
    sim_world_reopen(world); // which is all that `disable` does with a board
    assert_int_equal(world->robot.position[WRIST_R], steps[WRIST_R]);
    assert_int_equal(enabled_count(), WRISTS);
    chip_world_free(chips);
}

TEST(without_an_enable_pin_the_emergency_stop_ends_the_pulses_and_loses_the_positions)
{
    start_long_turn_without_enable();
    board->forced_mv[BOARD_FIRST_ANALOG_PIN] = SWITCH_OPEN; // it has no contact that cuts the power
    chip_sense(&board->chip);
    const int64_t opened_ns = world->robot.now_ns;
    assert_refused(world->driver->pause(world->driver, 100, &error), "the stop input is open");
    sim_world_wait(world, 200);
    assert_in_range(board->last_step_ns - opened_ns, 1, NS_PER_MS);
    assert_false(world->driver->get_positions(world->driver, (int32_t[JOINT_COUNT]){0}));
    assert_int_equal(enabled_count(), WRISTS);
    chip_world_free(chips);
}

TEST(solvours_stop_on_the_pi_ends_the_pulses_of_both_boards)
{
    start_on("rigs/solvour-boards.ini");
    open_and_place();
    submit_turn(joint_of_wrist(ARM_R), 300, 300);
    submit_turn(joint_of_wrist(ARM_L), 300, 300);
    assert_ok(world->driver->pause(world->driver, 200, &error));
    world->robot.emergency_stop_is_open = true;
    world->robot.changes++;
    const int64_t opened_ns = world->robot.now_ns;
    assert_refused(world->driver->pause(world->driver, 100, &error), "the stop input is open");
    sim_world_wait(world, 100);
    for (int device = 1; device <= 2; device++)
        assert_in_range(chips->boards[device].last_step_ns - opened_ns, 1, 12 * NS_PER_MS);
    chip_world_free(chips);
}

TEST(each_stepper_on_one_direction_pin_can_be_reversed_by_itself)
{
    start_direct("", (const char *[WRISTS]){"reverse = yes", NULL, "reverse = yes"});
    open_and_place();
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        turn(joint_of_wrist(arm), 8, 15);
        assert_int_equal(board->chip.pins[8].level, arm != ARM_R && arm != ARM_F);
        assert_int_equal(world->robot.position[joint_of_wrist(arm)], 8);
    }
    chip_world_free(chips);
}

// Runs until the pin has just gone high, and returns when that was, in microseconds.
static double next_pulse_us(const ChipPin *pin)
{
    for (bool was_low = false; !was_low || !pin->level;) {
        was_low |= !pin->level;
        chip_run(&board->chip, 50);
    }
    return (double)pin->changed / CHIP_CYCLES_PER_US;
}

TEST(eight_servos_on_a_nano_get_their_pulses_at_the_rigs_rate)
{
    char text[TEXT_MAX] = "[board b]\nport = x\nmodel = nano-old\nservo_hz = 200\n"
                          "[arm all]\nleast_degrees = 0\nmost_degrees = 90\n"
                          "[wrist all]\nspeed = 3000\npulse_0 = 900\npulse_90 = 1900\n"
                          "[slide all]\nspeed = 3000\ndepth_0 = 1000\ndepth_1 = 1300\n"
                          "depth_2 = 1600\ndepth_3 = 1900\n";
    for (int joint = 0; joint < SIDE_JOINTS; joint++)
        text_append(text, sizeof text, "[%s]\nservo_pin = %d\n", joint_name(joint).text,
                    11 + joint);
    start(text);
    sim_world_reopen(world);
    int32_t steps[JOINT_COUNT] = {0};
    for (int joint = 0; joint < SIDE_JOINTS; joint++)
        steps[joint] = joint_is_slide(joint) ? 1850 - 100 * joint : 40 + 130 * joint;
    assert_ok(world->driver->set_positions(world->driver, steps, &error));
    assert_ok(world->driver->pause(world->driver, 20, &error));
    for (int joint = 0; joint < SIDE_JOINTS; joint++) {
        const double first_us = next_pulse_us(&board->chip.pins[11 + joint]);
        assert_true(fabs(next_pulse_us(&board->chip.pins[11 + joint]) - first_us - 5000) < 10);
        assert_true(abs(world->robot.position[joint] - steps[joint]) <= 5);
    }
    chip_world_free(chips);
}

RUN_TESTS(CASE(every_pin_can_be_a_step_pin_a_direction_pin_and_an_input),
          CASE(only_an_input_that_asks_for_a_pull_up_has_one),
          CASE(an_analogue_input_changes_at_its_threshold_and_reports_its_level),
          CASE(a_board_of_another_model_is_refused_before_any_pin_is_driven),
          CASE(ten_enable_pins_switch_on_for_a_motion_and_off_when_idle),
          CASE(without_an_enable_pin_a_stop_brakes_and_the_motors_hold_for_good),
          CASE(without_an_enable_pin_the_emergency_stop_ends_the_pulses_and_loses_the_positions),
          CASE(solvours_stop_on_the_pi_ends_the_pulses_of_both_boards),
          CASE(each_stepper_on_one_direction_pin_can_be_reversed_by_itself),
          CASE(eight_servos_on_a_nano_get_their_pulses_at_the_rigs_rate))

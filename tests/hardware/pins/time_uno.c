// Tests the firmware's step rate, and its reaction to the emergency stop, in simavr's time.
// usage: time_uno FIRMWARE
#include "motion/drivers/hardware/hardware.h"
#include "tests/hardware/pins/uno.h"
#include "tests/support/support.h"

static const char *firmware;
static Rig rig;
static Clock virtual_clock;
static PinRobot robot;
static Uno uno;
static int64_t ran_ns;

static void catch_up(void)
{
    for (; ran_ns + NS_PER_MS <= clock_now_ns(&virtual_clock); ran_ns += NS_PER_MS)
        uno_run(&uno, 1000);
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)port, (void)failure;
    catch_up();
    const size_t count = uno.to_host_count < room ? uno.to_host_count : room;
    memcpy(bytes, uno.to_host, count);
    memmove(uno.to_host, uno.to_host + count, uno.to_host_count -= count);
    return (int)count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)port, (void)failure;
    memcpy(uno.to_board + uno.to_board_count, bytes, count);
    uno.to_board_count += count;
    return true;
}

static void free_nothing(Port *port)
{
    (void)port;
}

static Hardware *start(void)
{
    static Port port = {.read = read_bytes,
                        .write = write_bytes,
                        .free = free_nothing,
                        .byte_ns = 86805,
                        .name = "simavr"};
    rig = rig_named("rigs/uno.ini");
    for (int joint = 0; joint < SIDE_JOINTS; joint += 2) {
        rig.wiring.motors[joint].speed = 10000;
        rig.wiring.motors[joint].pins[PIN_HOME].line = 0;
    }
    const Cube cube = cube_solved(4);
    clock_init(&virtual_clock, true);
    ran_ns = 0;
    pin_robot_init(&robot, &rig, &virtual_clock, &cube, false);
    uno_init(&uno, firmware, &robot);
    Hardware *hardware =
        hardware_open_on_ports(&rig, &virtual_clock, NULL, (Port *[]){&port}, 1, &error);
    assert_ok(hardware && hardware_driver(hardware)->set_positions(
                              hardware_driver(hardware),
                              (int32_t[]){0, 1000, 0, 1000, 0, 1000, 0, 1000}, &error));
    return hardware;
}

// Two wrists for two seconds at full speed, and a ramp of 25 ms at each end.
static Batch long_turn(const int32_t *from)
{
    return (Batch){.count = 2,
                   .segments = {{.joint = 0,
                                 .target_steps = from[0] + 20000,
                                 .duration_ns = 2025 * NS_PER_MS,
                                 .ramp_ns = 25 * NS_PER_MS},
                                {.joint = 2,
                                 .target_steps = from[2] - 20000,
                                 .duration_ns = 2025 * NS_PER_MS,
                                 .ramp_ns = 25 * NS_PER_MS}}};
}

TEST(two_motors_hold_10000_steps_a_second)
{
    Hardware *hardware = start();
    Driver *driver = hardware_driver(hardware);
    const Batch group = long_turn(robot.position);
    assert_ok(driver->submit(driver, &group, &error) && driver->pause(driver, 500, &error));
    const int64_t before[] = {robot.steps_made[0], robot.steps_made[2]};
    assert_ok(driver->pause(driver, 1000, &error));
    print_message("steps in one simulated second: %d and %d\n",
                  (int)(robot.steps_made[0] - before[0]), (int)(robot.steps_made[2] - before[1]));
    assert_in_range(robot.steps_made[0] - before[0], 9999, 10001);
    assert_in_range(robot.steps_made[2] - before[1], 9999, 10001);
    DriverReport report;
    assert_ok(driver->wait(driver, &report, &error));
    assert_int_equal(robot.position[0], 20000);
    assert_int_equal(robot.position[2], -20000);
    for (int joint = 1; joint < SIDE_JOINTS; joint += 2) // the servos' pulses stayed true meanwhile
        assert_int_equal(robot.position[joint], 1000);
    hardware_free(hardware);
}

TEST(four_motors_at_once_lose_no_time)
{
    Hardware *hardware = start();
    Driver *driver = hardware_driver(hardware);
    Batch group = {0};
    for (int joint = 0; joint < SIDE_JOINTS; joint += 2)
        group.segments[group.count++] = (Segment){.joint = joint,
                                                  .target_steps = 10000,
                                                  .duration_ns = 1025 * NS_PER_MS,
                                                  .ramp_ns = 25 * NS_PER_MS};
    const int64_t start_ns = clock_now_ns(&virtual_clock);
    DriverReport report;
    assert_ok(driver->submit(driver, &group, &error) && driver->wait(driver, &report, &error));
    assert_in_range((clock_now_ns(&virtual_clock) - start_ns) / NS_PER_MS, 1025, 1060);
    assert_int_equal(robot.position[6], 10000);
    hardware_free(hardware);
}

TEST(the_emergency_stop_ends_the_steps_within_a_millisecond)
{
    Random random = {.state = 1};
    avr_cycle_count_t worst = 0;
    for (int round = 0; round < 50; round++) {
        // The stop cuts the steppers' power, after which the driver never moves them again.
        Hardware *hardware = start();
        Driver *driver = hardware_driver(hardware);
        int32_t steps[JOINT_COUNT] = {0};
        const Batch group = long_turn(steps);
        assert_ok(driver->submit(driver, &group, &error) &&
                  driver->pause(driver, 50 + random_below(&random, 40), &error));
        for (int left = random_below(&random, 1000); left > 0; left--)
            avr_run(uno.avr);
        robot.emergency_stop_is_open = true;
        uno_sense(&uno);
        const avr_cycle_count_t opened = uno.avr->cycle;
        assert_true(opened - uno.last_step < UINT64_C(200) * UNO_CYCLES_PER_US);
        assert_refused(driver->pause(driver, 100, &error), "the stop input is open");
        assert_false(driver->get_positions(driver, steps));
        assert_int_equal(steps[0], uno.step_pulses[0]);
        assert_int_equal(steps[2], -uno.step_pulses[2]);
        worst = uno.last_step > opened + worst ? uno.last_step - opened : worst;
        robot.emergency_stop_is_open = false;
        driver->clear_stop(driver);
        assert_ok(driver->pause(driver, 5, &error));
        assert_refused(driver->set_positions(driver, steps, &error), "the stop input is open");
        hardware_free(hardware);
    }
    print_message("the last step came at most %d us after the emergency stop\n",
                  (int)(worst / UNO_CYCLES_PER_US));
    assert_in_range(worst / UNO_CYCLES_PER_US, 1, 1000);
}

int main(int count, char **words)
{
    firmware = count == 2 ? words[1] : "";
    const struct CMUnitTest tests[] = {
        CASE(two_motors_hold_10000_steps_a_second), CASE(four_motors_at_once_lose_no_time),
        CASE(the_emergency_stop_ends_the_steps_within_a_millisecond)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

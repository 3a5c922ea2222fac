// usage: time_uno FIRMWARE
// The firmware's step rate and its reaction to the stop input, in simulated time.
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

static void keep(Port *port)
{
    (void)port;
}

static Hardware *start(void)
{
    static Port port = {read_bytes, write_bytes, keep, NULL, 86805, "simavr"};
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
    Hardware *machine = hardware_open_on_ports(&rig, &virtual_clock, NULL, (Port *[]){&port}, 1, &error);
    assert_ok(machine && hardware_driver(machine)->set_positions(
                             hardware_driver(machine),
                             (int32_t[]){0, 1000, 0, 1000, 0, 1000, 0, 1000}, &error));
    return machine;
}

// Two wrists for two seconds at full speed, and a ramp of 25 ms at each end.
static DriverGroup long_turn(const int32_t *from)
{
    return (DriverGroup){.count = 2,
                         .moves = {{0, from[0] + 20000, 0, 2025 * NS_PER_MS, SEEK_NOTHING, false},
                                   {2, from[2] - 20000, 0, 2025 * NS_PER_MS, SEEK_NOTHING, false}}};
}

TEST(two_motors_hold_10000_steps_a_second)
{
    Hardware *machine = start();
    Driver *driver = hardware_driver(machine);
    const DriverGroup group = long_turn(robot.position);
    assert_ok(driver->submit(driver, &group, &error) &&
              hardware_driver(machine)->pause(hardware_driver(machine), 500, &error));
    const int64_t before[] = {robot.steps_made[0], robot.steps_made[2]};
    assert_ok(hardware_driver(machine)->pause(hardware_driver(machine), 1000, &error));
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
    hardware_free(machine);
}

TEST(four_motors_at_once_lose_no_time)
{
    Hardware *machine = start();
    Driver *driver = hardware_driver(machine);
    DriverGroup group = {0};
    for (int joint = 0; joint < SIDE_JOINTS; joint += 2)
        group.moves[group.count++] =
            (DriverMove){joint, 10000, 0, 1025 * NS_PER_MS, SEEK_NOTHING, false};
    const int64_t start_ns = clock_now_ns(&virtual_clock);
    DriverReport report;
    assert_ok(driver->submit(driver, &group, &error) && driver->wait(driver, &report, &error));
    assert_in_range((clock_now_ns(&virtual_clock) - start_ns) / NS_PER_MS, 1025, 1060);
    assert_int_equal(robot.position[6], 10000);
    hardware_free(machine);
}

TEST(the_stop_input_ends_the_steps_within_a_millisecond)
{
    Hardware *machine = start();
    Driver *driver = hardware_driver(machine);
    Random random = {.state = 1};
    int32_t steps[JOINT_COUNT] = {0};
    avr_cycle_count_t worst = 0;
    for (int round = 0; round < 50; round++) {
        const DriverGroup group = long_turn(steps);
        assert_ok(driver->submit(driver, &group, &error) &&
                  hardware_driver(machine)->pause(hardware_driver(machine),
                                                 50 + random_below(&random, 40), &error));
        for (int left = random_below(&random, 1000); left > 0; left--)
            avr_run(uno.avr);
        robot.emergency_stop_is_open = true;
        uno_sense(&uno);
        const avr_cycle_count_t opened = uno.avr->cycle;
        assert_true(opened - uno.last_step < UINT64_C(200) * UNO_CYCLES_PER_US);
        assert_refused(hardware_driver(machine)->pause(hardware_driver(machine), 100, &error),
                       "the stop input is open");
        assert_true(hardware_driver(machine)->get_positions(hardware_driver(machine), steps));
        assert_int_equal(steps[0], robot.position[0]);
        assert_int_equal(steps[2], robot.position[2]);
        worst = uno.last_step > opened + worst ? uno.last_step - opened : worst;
        robot.emergency_stop_is_open = false;
        hardware_driver(machine)->clear_stop(hardware_driver(machine));
        assert_ok(hardware_driver(machine)->pause(hardware_driver(machine), 5, &error) &&
                  hardware_driver(machine)->set_positions(hardware_driver(machine), steps, &error));
    }
    print_message("the last step came at most %d us after the stop input\n",
                  (int)(worst / UNO_CYCLES_PER_US));
    assert_in_range(worst / UNO_CYCLES_PER_US, 1, 1000);
    hardware_free(machine);
}

int main(int count, char **words)
{
    firmware = count == 2 ? words[1] : "";
    const struct CMUnitTest tests[] = {CASE(two_motors_hold_10000_steps_a_second),
                                       CASE(four_motors_at_once_lose_no_time),
                                       CASE(the_stop_input_ends_the_steps_within_a_millisecond)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

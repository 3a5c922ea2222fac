// Tests of examples/five_motors in simavr, driven as rigs/five-motor-sketch.ini says. A cube is
// turned by the pulses on the chip's pins alone. The chip runs on the virtual clock.
//
// usage: five_motors ELF
#include "common/puzzle/pieces.h"
#include "controller/attempt.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/sketch/sketch_device.h"
#include "tests/support/support.h"

#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdlib.h>

enum { CYCLES_PER_US = 16, QUARTER_STEPS = 50, MOTORS = 5 };
enum { FIRST_STEP_PIN = 2, FIRST_DIR_PIN = 7, ENABLE_PIN = 12, FIRST_PIN_OF_PORT_B = 8 };

static const char *elf_path;

static struct {
    avr_t *avr;
    Clock clock;
    Port port;
    uint8_t printed[256];
    size_t printed_count;
    bool levels[ENABLE_PIN + 1];
    int off_square[MOTORS]; // in steps
    int pulses;
    Cube cube;
    Rig rig;
    Hardware *hardware;
    Controller *controller;
} uno;

static void step(int motor)
{
    static const Face faces[MOTORS] = {FACE_R, FACE_L, FACE_F, FACE_B, FACE_D};
    assert_false(uno.levels[ENABLE_PIN]);
    for (int other = 0; other < MOTORS; other++)
        assert_true(other == motor || !uno.off_square[other]);
    uno.pulses++;
    uno.off_square[motor] += uno.levels[FIRST_DIR_PIN + motor] ? 1 : -1;
    if (abs(uno.off_square[motor]) < QUARTER_STEPS)
        return;
    cube_turn(&uno.cube, turn_make(faces[motor], 1, 1, uno.off_square[motor] / QUARTER_STEPS));
    uno.off_square[motor] = 0;
}

static void on_pin(avr_irq_t *irq, uint32_t value, void *level)
{
    (void)irq;
    const int pin = (int)((bool *)level - uno.levels);
    const bool rises = value & 1 && !uno.levels[pin];
    uno.levels[pin] = value & 1;
    if (rises && pin < FIRST_DIR_PIN)
        step(pin - FIRST_STEP_PIN);
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq, (void)context;
    assert_true(uno.printed_count < sizeof uno.printed);
    uno.printed[uno.printed_count++] = (uint8_t)value;
}

static void run_until_now(void)
{
    const avr_cycle_count_t end =
        (avr_cycle_count_t)clock_now_ns(&uno.clock) / 1000 * CYCLES_PER_US;
    while (uno.avr->cycle < end)
        assert_int_equal(avr_run(uno.avr), cpu_Running);
}

static int read_port(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)port, (void)failure;
    run_until_now();
    const size_t count = uno.printed_count;
    assert_true(count <= room);
    memcpy(bytes, uno.printed, count);
    uno.printed_count = 0;
    return (int)count;
}

// simavr's UART queues the bytes, and takes them in at the baud rate that the sketch has set.
static bool write_port(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)port, (void)failure;
    run_until_now();
    for (size_t i = 0; i < count; i++)
        avr_raise_irq(avr_io_getirq(uno.avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), bytes[i]);
    return true;
}

static void free_port(Port *port)
{
    (void)port;
}

static void stay_quiet(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr, (void)level, (void)format, (void)arguments;
}

static void start_chip(void)
{
    static elf_firmware_t firmware;
    avr_global_logger_set(stay_quiet);
    assert_int_equal(elf_read_firmware(elf_path, &firmware), 0);
    uno.avr = avr_make_mcu_by_name("atmega328p");
    assert_non_null(uno.avr);
    assert_int_equal(avr_init(uno.avr), 0);
    firmware.frequency = CYCLES_PER_US * 1000000;
    avr_load_firmware(uno.avr, &firmware);
    avr_ioctl(uno.avr, AVR_IOCTL_UART_SET_FLAGS('0'), &(uint32_t){0});
    avr_irq_register_notify(avr_io_getirq(uno.avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            on_byte, NULL);
    for (int pin = FIRST_STEP_PIN; pin <= ENABLE_PIN; pin++) {
        const uint32_t port = pin < FIRST_PIN_OF_PORT_B ? 'D' : 'B';
        avr_irq_register_notify(
            avr_io_getirq(uno.avr, AVR_IOCTL_IOPORT_GETIRQ(port), pin % FIRST_PIN_OF_PORT_B),
            on_pin, &uno.levels[pin]);
    }
}

static Driver *start(const Rig *rig)
{
    memset(&uno, 0, sizeof uno);
    clock_init(&uno.clock, true);
    uno.rig = *rig;
    uno.cube = pieces_random_cube(3, &(Random){.state = 1});
    uno.port = (Port){.read = read_port,
                      .write = write_port,
                      .free = free_port,
                      .byte_ns = 10 * NS_PER_SECOND / rig->wiring.sketch.baud};
    start_chip();
    Device *devices[DEVICES_MAX] = {sketch_device_new(
        &uno.rig.kinematics.sketch, &uno.rig.wiring.sketch, &uno.port, &uno.clock, &error)};
    assert_ok(devices[0]);
    uno.hardware = hardware_open_on_devices(&uno.rig, &uno.clock, NULL, devices, &error);
    assert_ok(uno.hardware);
    Driver *driver = hardware_driver(uno.hardware);
    assert_ok(driver->set_positions(driver, (int32_t[JOINT_COUNT]){0}, &error));
    uno.controller = controller_new(
        &(ControllerParts){.rig = &uno.rig, .clock = &uno.clock, .driver = driver}, &error);
    assert_ok(uno.controller);
    return driver;
}

static void finish(void)
{
    controller_free(uno.controller);
    hardware_free(uno.hardware);
    avr_terminate(uno.avr);
}

static bool solve(Attempt *attempt)
{
    const AttemptOptions options = {.thinking.tables = test_tables(),
                                    .given = &(Scan){.cube = uno.cube}};
    return attempt_run(uno.controller, &options, attempt, &error);
}

TEST(the_pulses_solve_a_cube_in_about_the_listed_time)
{
    const Rig rig = rig_named("rigs/five-motor-sketch.ini");
    Attempt attempt;
    start(&rig);
    assert_ok(solve(&attempt));
    assert_true(cube_is_solved(&uno.cube));
    int listed_ms = 0;
    for (int i = 0; i < attempt.sent.count; i++)
        listed_ms += rig.kinematics.sketch.at[attempt.sent.commands[i]].ms;
    assert_in_range(attempt.move_ms, listed_ms, listed_ms * 105 / 100);
    finish();
}

TEST(a_stop_ends_the_pulses_in_the_middle_of_a_move)
{
    const Rig rig = rig_named("rigs/five-motor-sketch.ini");
    Driver *driver = start(&rig);
    Plan plan = {0};
    assert_ok(listed_plan_literally(uno.controller->planner->listed, moves_of("R2 F")->turns, 2,
                                    &uno.controller->state.pose, &plan, &error));
    assert_ok(executor_append(uno.controller->executor, &plan, &error));
    assert_ok(driver->pause(driver, 50, &error));
    const int before = uno.pulses;
    driver->stop(driver, "the test");
    clock_wait_until(&uno.clock, clock_now_ns(&uno.clock) + 300 * NS_PER_MS);
    run_until_now();
    assert_in_range(before, 20, 25);
    assert_in_range(uno.pulses, before, before + 1);
    assert_true(uno.levels[ENABLE_PIN]);
    plan_release(&plan);
    finish();
}

TEST(a_move_that_the_sketch_lacks_ends_the_attempt)
{
    const Rig rig = rig_written("[rig]\npuzzle = 3x3x3\nmechanism = sketch\n[sketch]\nport = x\n"
                                "ready = ready\nprime = i\n[move_ms]\nR' = 120\nL' = 120\n"
                                "F' = 120\nB' = 120\nD' = 120\n");
    start(&rig);
    assert_refused(solve(&(Attempt){0}), "it printed \"unknown move\" instead of \"ok\"");
    assert_int_equal(uno.pulses, 0);
    finish();
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    elf_path = words[1];
    const struct CMUnitTest tests[] = {CASE(the_pulses_solve_a_cube_in_about_the_listed_time),
                                       CASE(a_stop_ends_the_pulses_in_the_middle_of_a_move),
                                       CASE(a_move_that_the_sketch_lacks_ends_the_attempt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

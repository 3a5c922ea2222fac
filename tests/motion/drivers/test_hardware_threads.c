// Tests the hardware driver on the real clock, with the threads that it has in the service:
// stepping, motion, a procedure, and a main thread that watches and stops it.
#include "controller/robot/supervisor.h"
#include "motion/drivers/board/connect.h"
#include "motion/drivers/gpio/stepping.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/requests.h"
#include "tests/support/support.h"

#include <unistd.h>

enum { WRIST = 0, ROUNDS = 5, ROUNDS_MAX = 200, STROKE_STEPS = 100, STROKE_MS = 100 };

// The GPIO device, on pins that count one wrist's steps. No input is active.
typedef struct {
    Port port; // first, so that a Port is also its CountingGpio
    Stepping *stepping;
    BoardConfig config;
    PinSet step_pin, levels;
    atomic_int steps;
} CountingGpio;

typedef struct {
    Supervisor supervisor;
    Error why;
    int32_t reported[JOINT_COUNT];
    bool is_trusted;
    atomic_bool has_ended;
} Procedure;

static bool write_pins(void *context, PinSet levels)
{
    CountingGpio *gpio = context;
    gpio->steps += (levels & ~gpio->levels & gpio->step_pin) != 0;
    gpio->levels = levels;
    return true;
}

static bool read_pins(void *gpio, PinSet *levels)
{
    *levels = ((CountingGpio *)gpio)->config.inverted;
    return true;
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    Stepping *stepping = ((CountingGpio *)port)->stepping;
    stepping_take_servo_pulses(stepping, (int[BOARD_CHANNELS]){0});
    stepping_note_servos_set(stepping);
    return stepping_receive(stepping, bytes, room, failure);
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)failure;
    stepping_send(((CountingGpio *)port)->stepping, bytes, count);
    return true;
}

static void free_port(Port *port)
{
    stepping_free(((CountingGpio *)port)->stepping, NULL);
}

static bool is_alive(Port *port)
{
    return stepping_is_alive(((CountingGpio *)port)->stepping);
}

static Hardware *open_hardware(const Rig *rig, Clock *clock, CountingGpio *gpio)
{
    const BoardConfig config = requests_device_setup(&rig->wiring, 0).config;
    *gpio = (CountingGpio){.port = {.read = read_bytes,
                                    .write = write_bytes,
                                    .free = free_port,
                                    .is_alive = is_alive,
                                    .name = "GPIO"},
                           .config = config,
                           .step_pin =
                               1U << config.channels[rig->wiring.motors[WRIST].channel].pulse_pin,
                           .levels = config.inverted};
    gpio->stepping = stepping_start(&(SteppingPins){write_pins, read_pins, gpio, PWM_REFRESH_MS},
                                    config.inverted, &error);
    assert_ok(gpio->stepping);
    Device *devices[DEVICES_MAX] = {0};
    if (!board_devices_connect(
            &(DeviceRequest){.wiring = &rig->wiring, .devices = 1, .clock = clock},
            (Port *[]){&gpio->port}, 1, devices, &error))
        return NULL;
    return hardware_open_on_devices(rig, clock, NULL, devices, &error);
}

static void *turn_until_stopped(void *context)
{
    Procedure *procedure = context;
    Driver *driver = &procedure->supervisor.driver;
    bool ok = driver->set_positions(driver, procedure->reported, &procedure->why);
    for (int stroke = 1; ok; stroke++) {
        const Segment move = {.joint = WRIST,
                              .target_steps = stroke * STROKE_STEPS,
                              .duration_ns = STROKE_MS * NS_PER_MS,
                              .is_homing = true};
        driver->set_signals(driver, (unsigned)stroke % 2);
        driver->start_button(driver);
        ok = driver->submit(driver, &(Batch){.count = 1, .segments = {move}}, &procedure->why) &&
             (stroke == 1 || driver->wait(driver, &(DriverReport){0}, &procedure->why));
    }
    procedure->is_trusted = driver->get_positions(driver, procedure->reported);
    procedure->has_ended = true;
    return NULL;
}

// Stops a turning wrist after so many steps, and checks its reported position. Returns false if the
// computer was so busy that the hardware stopped by itself first.
static bool stop_after(const Rig *rig, int steps)
{
    Clock clock;
    clock_init(&clock, false);
    CountingGpio gpio;
    Hardware *hardware = open_hardware(rig, &clock, &gpio);
    if (!hardware)
        return false;
    Procedure procedure = {0};
    EACH_JOINT (joint, &rig->kinematics)
        procedure.reported[joint] = joint_is_slide(joint) ? rig->wiring.motors[joint].depth[0] : 0;
    supervisor_init(&procedure.supervisor);
    supervisor_attach(&procedure.supervisor, hardware_driver(hardware), &clock);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, turn_until_stopped, &procedure), 0);
    bool was_alive = false;
    for (; gpio.steps < steps && !procedure.has_ended; usleep(500))
        was_alive |= supervisor_is_alive(&procedure.supervisor);
    supervisor_stop(&procedure.supervisor, "the test asked");
    pthread_join(thread, NULL);
    hardware_free(hardware);
    supervisor_release(&procedure.supervisor);
    if (procedure.is_trusted)
        assert_int_equal(procedure.reported[WRIST], gpio.steps);
    return was_alive && procedure.is_trusted && strstr(procedure.why.message, "the test asked");
}

TEST(a_stop_from_another_thread_leaves_the_wrist_where_it_is_reported_to_be)
{
    const Rig rig = rig_named("rigs/gpio.ini");
    int stops = 0;
    for (int round = 0; stops < ROUNDS && round < ROUNDS_MAX; round++)
        stops += stop_after(&rig, 1 + stops * STROKE_STEPS / 2);
    assert_int_equal(stops, ROUNDS);
}

RUN_TESTS(CASE(a_stop_from_another_thread_leaves_the_wrist_where_it_is_reported_to_be))

// Tests servos and the light on a model of Linux's pwm-gpio, as a Pi's overlay adds it: one chip
// with one channel for each pin. The overlay names each device after its pin in hexadecimal.
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "motion/drivers/pwm/attribute.h"
#include "motion/drivers/pwm/pwm.h"
#include "motion/drivers/requests.h"
#include "tests/support/support.h"

#include <errno.h>
#include <unistd.h>

enum { LINES = 28 };

typedef struct {
    long period, duty_cycle, enable;
} PinPulses;

static struct {
    const char *sys;
    int chips;
    int line_of_chip[LINES];
    PinPulses states[LINES]; // by line
} computer;

// Two claws, on the pins of DrVoHo/Rubik_solver. The light is on 18, which is 0x12.
static const char RIG[] =
    "[rig]\npuzzle = 3x3x3\nmechanism = claws\narms = F D\n[arm all]\nmost_degrees = 90\n"
    "[gpio]\nlight_pin = GPIO18\nlight_percent = 10\nstart_pin = !GPIO22\nservo_hz = 100\n"
    "[wrist all]\nspeed = 2000\npulse_0 = 1000\npulse_90 = 2000\n"
    "[slide all]\nspeed = 2000\ndepth_0 = 1000\ndepth_1 = 1500\ndepth_2 = 1600\n"
    "[wrist F]\nservo_pin = GPIO16\n[slide F]\nservo_pin = GPIO26\n"
    "[wrist D]\nservo_pin = GPIO24\n[slide D]\nservo_pin = 12\n";

static void add_overlay(int line)
{
    char chip[PATH_MAX] = "";
    char device[PATH_MAX] = "";
    char node[PATH_MAX];
    char link[PATH_MAX];
    text_append(chip, sizeof chip, "%s/class/pwm/pwmchip%d", computer.sys, computer.chips);
    text_append(device, sizeof device, "%s/devices/platform/pwm_gpio@%x", computer.sys, line);
    assert_ok(file_make_folders(chip, &error) && file_join_path(node, device, "of_node", &error) &&
              file_make_folders(node, &error) && file_join_path(link, chip, "device", &error));
    assert_int_equal(symlink(device, link), 0);
    write_file(node, "compatible", "pwm-gpio", sizeof "pwm-gpio");
    write_file(node, "gpios", (uint8_t[12]){[3] = 7, [7] = (uint8_t)line}, 12);
    computer.line_of_chip[computer.chips++] = line;
}

static void boot(const int *lines)
{
    memset(&computer, 0, sizeof computer);
    computer.sys = scratch_folder();
    while (*lines)
        add_overlay(*lines++);
}

static PinPulses *state_of(const char *folder)
{
    const long chip = strtol(strstr(folder, "pwmchip") + strlen("pwmchip"), NULL, 10);
    return &computer.states[computer.line_of_chip[chip]];
}

static long *field_of(PinPulses *state, const char *name)
{
    return *name == 'p' ? &state->period : *name == 'd' ? &state->duty_cycle : &state->enable;
}

long attribute_read(const char *folder, const char *name)
{
    return *field_of(state_of(folder), name);
}

static int export_channel(const char *chip, long channel)
{
    char folder[PATH_MAX];
    assert_ok(file_join_path(folder, chip, "pwm0", &error));
    if (channel != 0 || file_is_folder(folder))
        return channel ? ENODEV : EBUSY;
    assert_ok(file_make_folders(folder, &error));
    for (const char *const *name = (const char *[]){"period", "duty_cycle", "enable", NULL}; *name;
         name++)
        write_file(folder, *name, "", 0);
    return 0;
}

static int change(const char *folder, const char *name, long number)
{
    PinPulses state = *state_of(folder);
    *field_of(&state, name) = number;
    if (!state.period || state.duty_cycle > state.period)
        return EINVAL;
    *state_of(folder) = state;
    return 0;
}

#pragma GCC diagnostic ignored "-Wshadow" // the header names the parameter `error`
bool attribute_write(const char *folder, const char *name, long number, Error *error)
{
    const int failure =
        strcmp(name, "export") == 0 ? export_channel(folder, number) : change(folder, name, number);
    return !failure || FAIL(error, ERROR_FAILED, "%s: %s", name, strerror(failure));
}

static void assert_output(int line, long period_us, long high_us)
{
    const PinPulses due = {1000 * period_us, 1000 * high_us, 1};
    assert_memory_equal(&computer.states[line], &due, sizeof due);
}

static PwmServos servos;

TEST(each_servo_gets_its_pulses_on_its_own_pin_which_the_program_leaves_to_the_kernel)
{
    const Rig rig = rig_written(RIG);
    boot((const int[]){26, 18, 12, 24, 16, 0});
    assert_ok(pwm_open(&servos, computer.sys, &rig.wiring, &error));
    int pulses_us[DEVICE_CHANNELS] = {0};
    EACH_JOINT (joint, &rig.kinematics) {
        const RigMotor *motor = &rig.wiring.motors[joint];
        assert_output(motor->pins[PIN_SERVO].number, 10000, 0);
        pulses_us[motor->channel] = 1000 + motor->pins[PIN_SERVO].number;
    }
    assert_ok(pwm_refresh(&servos, pulses_us, &error));
    assert_ok(pwm_open(&servos, computer.sys, &rig.wiring, &error)); // which keeps the cube held
    for (const int *line = (const int[]){12, 16, 24, 26, 0}; *line; line++)
        assert_output(*line, 10000, 1000 + *line);
    const DeviceSetup setup = requests_device_setup(&rig.wiring, 0);
    assert_int_equal(setup.line_count, 1);
    assert_int_equal(setup.lines[0], 22);
}

TEST(every_missing_overlay_is_named_at_once)
{
    const Rig rig = rig_written(RIG);
    boot((const int[]){18, 24, 0}); // pwm_gpio@12 and pwm_gpio@18
    assert_refused(pwm_open(&servos, computer.sys, &rig.wiring, &error),
                   "wrist F: the kernel makes no pulses on GPIO16; add the line "
                   "dtoverlay=pwm-gpio,gpio=16 to /boot/firmware/config.txt, and restart the "
                   "computer. Also add dtoverlay=pwm-gpio,gpio=26 and dtoverlay=pwm-gpio,gpio=12");
}

TEST(the_light_is_dimmed_at_1_khz_with_either_polarity)
{
    Rig rig = rig_written(RIG);
    for (int is_inverted = 0; is_inverted < 2; is_inverted++) {
        rig.wiring.devices[0].pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT].inverted = is_inverted;
        boot((const int[]){26, 18, 12, 24, 16, 0});
        assert_ok(pwm_open(&servos, computer.sys, &rig.wiring, &error));
        assert_output(18, 1000, is_inverted ? 1000 : 0);
        assert_ok(pwm_switch_light(&servos, true, &error));
        assert_output(18, 1000, is_inverted ? 900 : 100);
        assert_ok(pwm_darken(computer.sys, &rig.wiring, &error));
        assert_output(18, 1000, is_inverted ? 1000 : 0);
    }
}

TEST(cubotino_takes_only_its_pulled_down_button_from_the_gpio_chip)
{
    const Rig rig = rig_named("rigs/cubotino.ini");
    const DeviceSetup setup = requests_device_setup(&rig.wiring, 0);
    assert_int_equal(setup.line_count, 1);
    assert_int_equal(setup.lines[0], 26);
    assert_int_equal(setup.pulled_down, 1);
    assert_string_equal(rig.wiring.devices[0].light.pwm_chip, "GPIO18");
}

TEST(a_cover_and_a_flipper_share_one_plain_pin)
{
    const Rig rig = rig_written(
        "[rig]\npuzzle = 3x3x3\nmechanism = turntable\nflipper_on_cover = yes\n[gpio]\n"
        "[arm D]\nlayers = 1\nleast_degrees = -90\nmost_degrees = 90\n"
        "[wrist D]\nservo_pin = GPIO13\npulse_0 = 1500\npulse_90 = 2000\nspeed = 625\n"
        "[slide U]\nservo_pin = GPIO12\ndepth_0 = 1250\ndepth_1 = 1420\ndepth_2 = 1500\n"
        "speed = 550\n[slide F]\ndepth_1 = 1050\nspeed = 400\n");
    boot((const int[]){12, 13, 0});
    assert_ok(pwm_open(&servos, computer.sys, &rig.wiring, &error));
    int pulses_us[DEVICE_CHANNELS] = {0};
    pulses_us[rig.wiring.motors[joint_of_slide(ARM_F)].channel] = 1050;
    assert_ok(pwm_refresh(&servos, pulses_us, &error));
    assert_output(12, 20000, 1050);
}

RUN_TESTS(CASE(cubotino_takes_only_its_pulled_down_button_from_the_gpio_chip),
          CASE(a_cover_and_a_flipper_share_one_plain_pin),
          CASE(each_servo_gets_its_pulses_on_its_own_pin_which_the_program_leaves_to_the_kernel),
          CASE(every_missing_overlay_is_named_at_once),
          CASE(the_light_is_dimmed_at_1_khz_with_either_polarity))

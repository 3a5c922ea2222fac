// Tests PWM servos on a model of a PCA9685, of Linux's PWM core, and of both its drivers for that
// chip: the older one (6.12), and the one rewritten in 2025. The guest of run-gpio has only the
// older.
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "motion/drivers/pwm/attribute.h"
#include "motion/drivers/pwm/pwm.h"
#include "tests/support/support.h"

#include <errno.h>
#include <unistd.h>

enum { CHANNELS = 16, COUNTS = 4096, TICK_NS = 40, POWER_UP_PRESCALE = 30 };
// I2C clocks: nine for each byte, and one for each start and stop.
enum { READ_CLOCKS = 39, WRITE_CLOCKS = 29, BULK_WRITE_CLOCKS = 56 };

// What sysfs shows.
typedef struct {
    long period, duty_cycle, enable;
} ChannelState;

static struct {
    const char *sys;
    char folder[PATH_MAX];
    bool is_rewritten;
    ChannelState states[CHANNELS];
    unsigned in_use; // as the driver sees it
    long prescale, counts[CHANNELS]; // the chip's registers
    bool is_unplugged;
    int writes_to_lose;
    int clocks;
    long longest_pulse_ns, shortest_pulse_ns; // on channels 0 to 3
} kernel;

static long count_ns(void)
{
    return TICK_NS * (kernel.prescale + 1);
}

static void watch_outputs(void)
{
    for (int channel = 0; channel < 4; channel++) {
        const long pulse_ns = kernel.counts[channel] * count_ns();
        if (pulse_ns > kernel.longest_pulse_ns)
            kernel.longest_pulse_ns = pulse_ns;
        if (pulse_ns < kernel.shortest_pulse_ns)
            kernel.shortest_pulse_ns = pulse_ns;
    }
}

static bool write_register(long *to, long value)
{
    if (kernel.is_unplugged)
        return false;
    if (kernel.writes_to_lose > 0)
        return kernel.writes_to_lose--, false;
    *to = value;
    watch_outputs();
    return true;
}

static bool is_alone(int channel)
{
    return !(kernel.in_use & ~(1U << channel));
}

// Applies a channel's state as the older driver does. Returns an errno.
static int apply_older(int channel, const ChannelState *state)
{
    if (!state->enable) {
        write_register(&kernel.counts[channel], 0);
        kernel.in_use &= ~(1U << channel);
        return 0;
    }
    const long step_ns = (long)COUNTS * TICK_NS;
    const long wanted = (state->period + step_ns / 2) / step_ns - 1;
    if (wanted != (kernel.is_unplugged ? 0 : kernel.prescale)) {
        if (!is_alone(channel))
            return EBUSY;
        write_register(&kernel.prescale, wanted);
    }
    write_register(
        &kernel.counts[channel],
        (long)(((int64_t)COUNTS * state->duty_cycle + state->period - 1) / state->period));
    kernel.clocks += READ_CLOCKS + 4 * WRITE_CLOCKS;
    kernel.in_use |= 1U << channel;
    return 0;
}

// Applies a channel's state as the rewritten driver does. Returns an errno.
static int apply_rewritten(int channel, const ChannelState *state)
{
    if (state->enable && is_alone(channel) &&
        !write_register(&kernel.prescale, state->period / COUNTS / TICK_NS - 1))
        return EIO;
    kernel.clocks += BULK_WRITE_CLOCKS;
    const long count = state->enable ? state->duty_cycle / count_ns() : 0;
    return write_register(&kernel.counts[channel], count) ? 0 : EIO;
}

// Writes one of a channel's attributes, as the PWM core does. Returns an errno.
static int change(int channel, const char *name, long number)
{
    ChannelState state = kernel.states[channel];
    *(*name == 'p' ? &state.period : *name == 'd' ? &state.duty_cycle : &state.enable) = number;
    if (!state.period || state.duty_cycle > state.period)
        return EINVAL;
    if (memcmp(&state, &kernel.states[channel], sizeof state) == 0)
        return 0;
    const int failure = (kernel.is_rewritten ? apply_rewritten : apply_older)(channel, &state);
    if (!failure)
        kernel.states[channel] = state;
    return failure;
}

// Exports or unexports a channel. Returns an errno.
static int set_exported(int channel, bool exported)
{
    static const char *const names[] = {"period", "duty_cycle", "enable"};
    char folder[PATH_MAX] = "";
    text_append(folder, sizeof folder, "%s/pwm%d", kernel.folder, channel);
    assert_in_range(channel, 0, CHANNELS - 1);
    if (file_is_folder(folder) == exported)
        return exported ? EBUSY : ENODEV;
    assert_ok(file_make_folders(folder, &error));
    for (int i = 0; i < 3; i++) {
        const char *path = write_file(folder, names[i], "", 0);
        assert_true(exported || unlink(path) == 0);
    }
    assert_true(exported || rmdir(folder) == 0);
    kernel.in_use = (kernel.in_use & ~(1U << channel)) | (unsigned)exported << channel;
    if (!exported && !kernel.is_rewritten)
        write_register(&kernel.counts[channel], 0);
    const ChannelState unread =
        kernel.is_rewritten ? (ChannelState){0} : (ChannelState){(long)COUNTS * TICK_NS, 0, 1};
    const ChannelState read = {COUNTS * count_ns(), kernel.counts[channel] * count_ns(), 1};
    kernel.states[channel] = kernel.is_unplugged ? unread : read;
    return 0;
}

static int channel_of(const char *folder)
{
    assert_true(file_is_folder(folder));
    return (int)strtol(strrchr(folder, 'm') + 1, NULL, 10);
}

long attribute_read(const char *folder, const char *name)
{
    const ChannelState *state = &kernel.states[channel_of(folder)];
    return *name == 'p' ? state->period : *name == 'd' ? state->duty_cycle : state->enable;
}

#pragma GCC diagnostic ignored "-Wshadow" // the header names the parameter `error`
bool attribute_write(const char *folder, const char *name, long number, Error *error)
{
    const int failure = strstr(name, "export") ? set_exported((int)number, *name == 'e')
                                               : change(channel_of(folder), name, number);
    return !failure || FAIL(error, ERROR_FAILED, "%s: %s", name, strerror(failure));
}

// A Pi with dtoverlay=i2c-pwm-pca9685a.
static void boot(bool is_rewritten)
{
    memset(&kernel, 0, sizeof kernel);
    kernel.sys = scratch_folder();
    kernel.is_rewritten = is_rewritten;
    kernel.prescale = POWER_UP_PRESCALE;
    char device[PATH_MAX];
    char link[PATH_MAX];
    assert_ok(file_join_path(kernel.folder, kernel.sys, "class/pwm/pwmchip2", &error) &&
              file_make_folders(kernel.folder, &error) &&
              file_join_path(device, kernel.sys, "devices/i2c-1/1-0040", &error) &&
              file_make_folders(device, &error) &&
              file_join_path(link, kernel.folder, "device", &error));
    assert_int_equal(symlink(device, link), 0);
    write_file(device, "name", "pca9685-pwm\n", strlen("pca9685-pwm\n"));
}

static PwmServos servos;

static bool open_rig(const Rig *rig)
{
    return pwm_open(&servos, kernel.sys, &rig->wiring, &error);
}

static bool set_all(const Rig *rig, int pulse_us)
{
    int pulses_us[DEVICE_CHANNELS] = {0};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (*rig->wiring.motors[joint].pwm_chip)
            pulses_us[rig->wiring.motors[joint].channel] = pulse_us;
    return pwm_refresh(&servos, pulses_us, &error);
}

static void assert_pulses(long pulse_us)
{
    assert_int_equal(kernel.prescale, 121);
    for (int channel = 0; channel < 4; channel++)
        assert_true(labs(kernel.counts[channel] * count_ns() - 1000 * pulse_us) < 2 * count_ns());
}

TEST(the_example_opens_at_50_hz_and_reopening_keeps_the_cube_held)
{
    const Rig rig = rig_named("rigs/gpio.ini");
    for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
        boot(is_rewritten);
        assert_ok(open_rig(&rig));
        assert_int_equal(kernel.prescale, 121);
        assert_int_equal(kernel.longest_pulse_ns, 0);
        assert_ok(set_all(&rig, 1300));
        assert_pulses(1300);
        kernel.shortest_pulse_ns = kernel.longest_pulse_ns;
        assert_ok(open_rig(&rig));
        assert_int_equal(kernel.shortest_pulse_ns, kernel.longest_pulse_ns);
        assert_int_equal(kernel.in_use, 0xf);
    }
}

TEST(a_chip_is_found_by_its_name_or_address_in_any_mixture)
{
    Rig rig = rig_named("rigs/gpio.ini");
    RigMotor *motors = rig.wiring.motors;
    for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
        boot(is_rewritten);
        strcpy(motors[1].pwm_chip, "pca9685-pwm");
        strcpy(motors[3].pwm_chip, "1-0040");
        assert_ok(open_rig(&rig) && set_all(&rig, 1900));
        assert_pulses(1900);
    }
    motors[3].pwm_channel = 16;
    assert_refused(open_rig(&rig), "channels are 0 to 15");
    strcpy(motors[3].pwm_chip, "pca96");
    assert_refused(open_rig(&rig), "0 PWM chips match pca96; there are: 1-0040 (pca9685-pwm)");
}

TEST(a_chip_left_at_197_hz_is_put_right_without_a_wild_pulse)
{
    const Rig rig = rig_named("rigs/gpio.ini");
    boot(true);
    for (int channel = 0; channel < 4; channel++)
        assert_int_equal(set_exported(channel, true), 0);
    for (int channel = 0; channel < 4; channel++) {
        assert_int_equal(change(channel, "period", 20000000), 0);
        assert_int_equal(change(channel, "duty_cycle", 1500000), 0);
    }
    assert_int_equal(kernel.prescale, POWER_UP_PRESCALE);
    assert_ok(open_rig(&rig) && set_all(&rig, 1500));
    assert_pulses(1500);
    assert_true(kernel.longest_pulse_ns < 1510000);
}

TEST(a_period_that_another_program_holds_is_refused)
{
    const Rig rig = rig_named("rigs/gpio.ini");
    for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
        boot(is_rewritten);
        assert_int_equal(set_exported(15, true), 0);
        assert_refused(open_rig(&rig), "cannot set the PCA9685 to 50 Hz");
        assert_int_equal(kernel.longest_pulse_ns, 0);
    }
}

TEST(a_chip_that_is_unplugged_stops_four_servos_or_one)
{
    Rig rig = rig_named("rigs/gpio.ini");
    for (int round = 0; round < 2; round++) {
        for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
            boot(is_rewritten);
            assert_ok(open_rig(&rig) && open_rig(&rig) && set_all(&rig, 1000));
            assert_int_equal(__builtin_popcount(kernel.in_use), round ? 2 : 4);
            kernel.is_unplugged = true;
            assert_refused(set_all(&rig, 1100), "check its wires");
            assert_refused(open_rig(&rig), "does not answer");
        }
        for (int joint = 3; joint < JOINT_COUNT; joint++)
            *rig.wiring.motors[joint].pwm_chip = '\0';
    }
}

TEST(a_write_that_the_older_driver_loses_is_made_again)
{
    const Rig rig = rig_named("rigs/gpio.ini");
    boot(false);
    assert_ok(open_rig(&rig) && set_all(&rig, 1000));
    kernel.writes_to_lose = 4;
    assert_ok(set_all(&rig, 1600));
    assert_pulses(1000);
    assert_ok(set_all(&rig, 1600));
    assert_pulses(1600);
    kernel.clocks = 0;
    assert_ok(set_all(&rig, 1600));
    assert_int_equal(kernel.clocks, 0);
}

TEST(a_refresh_of_eight_servos_of_which_four_move_takes_under_8_ms_at_100_khz)
{
    Rig rig = rig_named("rigs/gpio.ini");
    for (int arm = 0; arm < 4; arm++) {
        RigMotor *wrist = &rig.wiring.motors[joint_of_wrist((Arm)arm)];
        strcpy(wrist->pwm_chip, "pca9685");
        wrist->pwm_channel = 4 + arm;
    }
    for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
        boot(is_rewritten);
        assert_ok(open_rig(&rig));
        int pulses_us[DEVICE_CHANNELS] = {0};
        for (int refresh = 0; refresh < 20; refresh++) {
            for (int i = 0; i < PWM_WRITES; i++)
                pulses_us[(3 * refresh + i) % DEVICE_CHANNELS] = 1000 + 10 * refresh;
            kernel.clocks = 0;
            assert_ok(pwm_refresh(&servos, pulses_us, &error));
            assert_in_range(kernel.clocks, 1, 800);
        }
    }
}

TEST(the_margins_cover_the_slowest_way_of_a_position_to_its_servo)
{
    // Sampled by the stepping thread, polled, refreshed, written behind the other moving servos,
    // and sent in the chip's next period.
    const int write_us = 10 * (READ_CLOCKS + 4 * WRITE_CLOCKS);
    const int slowest_us = 500 + 1000 + 1000 * PWM_REFRESH_MS + PWM_WRITES * write_us +
                           1000 * SERVO_PERIOD_MS + SERVO_PULSE_US_MOST;
    char *text = file_read_text("rigs/gpio.ini", RIG_BYTES_MAX, &error);
    char tight[4096];
    snprintf(tight, sizeof tight, "%s[slide]\nsettle_ms = 25\nhandover_margin_ms = 25\n", text);
    const Rig rigs[] = {rig_written(text), rig_written(tight), rig_named("rigs/cubotino.ini")};
    free(text);
    for (int i = 0; i < 3; i++) {
        assert_true(1000 * rigs[i].kinematics.handover_margin_ms >= slowest_us);
        assert_true(1000 * rigs[i].kinematics.slide_settle_ms >= slowest_us);
    }
    assert_int_equal(rigs[0].kinematics.turn_settle_ms, 0);
    assert_true(1000 * rigs[2].kinematics.turn_settle_ms >= slowest_us);
}

TEST(a_light_on_the_servos_chip_has_their_period_and_is_dark_after_a_crash)
{
    Rig rig = rig_named("rigs/gpio.ini");
    rig.wiring.devices[0].light = (RigLight){"pca9685", 9, 25};
    for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
        boot(is_rewritten);
        assert_ok(open_rig(&rig) && set_all(&rig, 1300));
        assert_int_equal(kernel.counts[9], 0);
        assert_ok(pwm_switch_light(&servos, true, &error));
        assert_in_range(kernel.counts[9], COUNTS / 4 - 1, COUNTS / 4 + 1);
        assert_ok(pwm_darken(kernel.sys, &rig.wiring, &error));
        assert_int_equal(kernel.counts[9], 0);
        assert_ok(open_rig(&rig) && pwm_switch_light(&servos, true, &error) && open_rig(&rig));
        assert_int_equal(kernel.counts[9], 0);
        assert_pulses(1300);
    }
}

TEST(the_delay_of_eight_servos_that_overlap_covers_two_refreshes_of_them_all)
{
    Rig rig = rig_named("rigs/gpio.ini");
    for (int arm = 0; arm < 4; arm++)
        strcpy(rig.wiring.motors[joint_of_wrist((Arm)arm)].pwm_chip, "pca9685");
    assert_int_equal(wiring_pwm_delay_ms(&rig.wiring, &rig.kinematics, false), 20);
    rig.kinematics.turn_tolerance_hundredths = 700;
    const int write_us = 10 * (READ_CLOCKS + 4 * WRITE_CLOCKS);
    assert_true(1000 * wiring_pwm_delay_ms(&rig.wiring, &rig.kinematics, false) >=
                500 + 1000 + 2 * DEVICE_CHANNELS * write_us);
}

TEST(pulses_are_true_at_every_servo_rate)
{
    Rig rig = rig_named("rigs/gpio.ini");
    for (int is_rewritten = 0; is_rewritten < 2; is_rewritten++) {
        boot(is_rewritten);
        for (const int *hz = (const int[]){300, 40, 333, 100, 60, 0}; *hz; hz++) {
            rig.wiring.devices[0].servo_hz = *hz;
            assert_ok(open_rig(&rig) && set_all(&rig, SERVO_PULSE_US_MOST));
            assert_in_range(COUNTS * count_ns(), 940000000 / *hz, 1000000000 / *hz);
            for (int channel = 0; channel < 4; channel++)
                assert_true(labs(kernel.counts[channel] * count_ns() -
                                 1000L * SERVO_PULSE_US_MOST) < 2 * count_ns());
        }
    }
}

RUN_TESTS(CASE(pulses_are_true_at_every_servo_rate),
          CASE(a_light_on_the_servos_chip_has_their_period_and_is_dark_after_a_crash),
          CASE(the_delay_of_eight_servos_that_overlap_covers_two_refreshes_of_them_all),
          CASE(the_margins_cover_the_slowest_way_of_a_position_to_its_servo),
          CASE(the_example_opens_at_50_hz_and_reopening_keeps_the_cube_held),
          CASE(a_chip_is_found_by_its_name_or_address_in_any_mixture),
          CASE(a_chip_left_at_197_hz_is_put_right_without_a_wild_pulse),
          CASE(a_period_that_another_program_holds_is_refused),
          CASE(a_chip_that_is_unplugged_stops_four_servos_or_one),
          CASE(a_write_that_the_older_driver_loses_is_made_again),
          CASE(a_refresh_of_eight_servos_of_which_four_move_takes_under_8_ms_at_100_khz))

// Tests of the doctor's checks of the computer, on a model of a Raspberry Pi's firmware and of
// raspberrypi-hwmon.
#include "common/base/clock.h"
#include "common/base/io/file.h"
#include "controller/doctor/doctor.h"
#include "controller/doctor/host/power.h"
#include "tests/support/support.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

static struct {
    const char *root;
    atomic_uint now, since_boot;
    unsigned since_poll; // the flags that the kernel clears
} pi;

// The firmware's mailbox. Nothing else in this program makes such a call.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): it replaces libc's
int ioctl(int file, unsigned long request, ...)
{
    (void)file;
    va_list arguments;
    va_start(arguments, request);
    uint32_t *words = va_arg(arguments, uint32_t *);
    va_end(arguments);
    if (request != _IOWR(100, 0, char *) || words[1] != 0 || words[2] != 0x30080 ||
        words[0] < words[3] + 24 || words[words[0] / 4 - 1] != 0) {
        errno = EINVAL;
        return -1;
    }
    char *text = (char *)(words + 6);
    words[1] = 0x80000000;
    words[5] = strcmp(text, "get_throttled") != 0;
    snprintf(text, words[3] - 4, "throttled=0x%x", pi.now | pi.since_boot << 16);
    return 0;
}

static void put(const char *below, const char *name, const char *text)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    assert_ok(file_join_path(folder, pi.root, below, &error) && file_make_folders(folder, &error) &&
              file_join_path(path, folder, name, &error) &&
              file_replace(path, &(FilePart){text, strlen(text)}, 1, &error));
}

static void set_flags(unsigned bits)
{
    pi.now = bits;
    pi.since_boot |= bits;
    pi.since_poll |= bits;
}

// What the kernel does every 2 s.
static void poll_and_clear(void)
{
    char flags[16];
    snprintf(flags, sizeof flags, "%x\n", pi.now | pi.since_poll << 16);
    put("sys/devices/platform/soc/soc:firmware", "get_throttled", flags);
    put("sys/class/hwmon/hwmon1", "in0_lcrit_alarm", pi.since_poll & 1 ? "1\n" : "0\n");
    pi.since_poll = pi.now;
}

static void dip(void)
{
    set_flags(0x5);
    set_flags(0);
}

// `mailbox` is the device that may be opened, or NULL as in the service on an older kernel.
static void boot(const char *mailbox)
{
    pi.root = scratch_folder();
    pi.now = pi.since_boot = pi.since_poll = 0;
    put("sys/class/hwmon/hwmon0", "name", "other\n");
    put("sys/class/hwmon/hwmon0", "in0_lcrit_alarm", "1\n");
    put("sys/class/hwmon/hwmon1", "name", "rpi_volt\n");
    put("sys/class/thermal/thermal_zone0", "temp", "79900\n");
    put("sys/devices/system/cpu/cpufreq/policy0", "scaling_governor", "performance\n");
    if (mailbox)
        put("dev", mailbox, "");
    poll_and_clear();
}

static char undervoltage_detail[128];

static void note_status(void *statuses, const Finding *finding)
{
    assert_int_equal(*finding->remedy != '\0', finding->status >= FINDING_WARNING);
    ((char *)statuses)[strlen(statuses)] = "oswf"[finding->status];
    if (strcmp(finding->check, "undervoltage") == 0)
        snprintf(undervoltage_detail, sizeof undervoltage_detail, "%s", finding->detail);
}

// Checks the findings on undervoltage, throttling and the governor. Each is a letter: ok, skipped,
// warning or fault.
static void assert_statuses(const char *expected)
{
    char statuses[8] = "";
    doctor_check_host(&(Doctor){note_status, statuses}, pi.root);
    statuses[3] = '\0';
    assert_string_equal(statuses, expected);
}

TEST(the_doctor_knows_of_a_dip_that_the_kernel_has_cleared)
{
    pi.root = scratch_folder();
    assert_statuses("sss");
    for (int i = 0; i < 2; i++) {
        boot(i ? "vcio" : "vcio_gencmd");
        assert_statuses("ooo");
        set_flags(0x8);
        assert_statuses("ofo");
        set_flags(0x5);
        put("sys/devices/system/cpu/cpufreq/policy0", "scaling_governor", "ondemand\n");
        assert_statuses("ffw");
        set_flags(0);
        poll_and_clear();
        poll_and_clear();
        assert_statuses("www");
    }
}

TEST(without_the_firmware_the_doctor_claims_nothing_about_the_past)
{
    boot(NULL);
    dip();
    poll_and_clear();
    assert_statuses("foo");
    poll_and_clear();
    put("sys/class/thermal/thermal_zone0", "temp", "80100\n");
    assert_statuses("ofo");
    assert_null(strstr(undervoltage_detail, "since boot"));
}

// Waits until a whole sample has been taken from now on.
static void await_sample(const PowerMonitor *monitor)
{
    for (const int before = monitor->samples; monitor->samples < before + 2;)
        usleep(1000);
}

TEST(a_monitor_keeps_a_dip_whose_flags_have_cleared_by_its_end)
{
    for (int i = 0; i < 2; i++) {
        boot(i ? "vcio" : NULL);
        dip(); // so that the flags since boot tell nothing new
        poll_and_clear();
        poll_and_clear();
        PowerMonitor quiet = {0};
        power_monitor_start(&quiet, pi.root);
        assert_string_equal(power_monitor_stop(&quiet).text, "0");

        PowerMonitor monitor = {0};
        power_monitor_start(&monitor, pi.root);
        dip();
        poll_and_clear();
        await_sample(&monitor);
        poll_and_clear();
        await_sample(&monitor);
        assert_true(power_monitor_is_behind(&monitor, clock_real_ns() + 100 * NS_PER_SECOND));
        assert_false(power_monitor_is_behind(&monitor, clock_real_ns() - 3 * NS_PER_SECOND));
        assert_string_equal(power_monitor_stop(&monitor).text, "10000");
    }
}

TEST(a_monitor_learns_from_the_firmware_of_throttling_between_two_samples)
{
    boot("vcio_gencmd");
    PowerMonitor monitor = {0};
    power_monitor_start(&monitor, pi.root);
    await_sample(&monitor);
    pi.since_boot = 0x2;
    await_sample(&monitor);
    assert_string_equal(power_monitor_stop(&monitor).text, "20000");
}

TEST(a_monitor_on_another_computer_has_no_flags_and_keeps_nobody_waiting)
{
    PowerMonitor monitor = {0};
    assert_string_equal(power_monitor_stop(&monitor).text, "");
    monitor = (PowerMonitor){0};
    power_monitor_start(&monitor, scratch_folder());
    assert_string_equal(power_monitor_stop(&monitor).text, "");
    assert_false(power_monitor_is_behind(&monitor, clock_real_ns()));
}

RUN_TESTS(CASE(the_doctor_knows_of_a_dip_that_the_kernel_has_cleared),
          CASE(without_the_firmware_the_doctor_claims_nothing_about_the_past),
          CASE(a_monitor_keeps_a_dip_whose_flags_have_cleared_by_its_end),
          CASE(a_monitor_learns_from_the_firmware_of_throttling_between_two_samples),
          CASE(a_monitor_on_another_computer_has_no_flags_and_keeps_nobody_waiting))

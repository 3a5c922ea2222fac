// Reads a Raspberry Pi's undervoltage alarm, its temperature and its firmware's flags.
//
// The get_throttled file in sysfs is no use: it is deprecated, and the kernel clears its flags
// every 2 s. The firmware keeps those of its get_throttled command from boot on. The service may
// reach that command only on kernels that offer it apart from the rest of the firmware.
#include "controller/doctor/host/power.h"

#include "common/base/clock.h"
#include "controller/doctor/host/sysfs.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SAMPLE_MS = 200, SLEEP_MS = 10, CAPPED_MILLIDEGREES = 80000, ALL_BITS = 0xf };

#define VCIO_PROPERTY _IOWR(100, 0, char *)

// A message of the firmware's mailbox that runs one text command, which the answer replaces.
typedef struct {
    uint32_t bytes, status;
    uint32_t tag, room, length, failure;
    char text[1024];
    uint32_t end;
} MailboxCommand;

static bool ask_firmware(const char *root, const char *device, unsigned *flags)
{
    enum { TAG_COMMAND = 0x30080 };
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/dev/%s", root, device);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    MailboxCommand command = {.bytes = sizeof command,
                              .tag = TAG_COMMAND,
                              .room = sizeof command.text,
                              .text = "get_throttled"};
    static const char answer[] = "throttled=";
    const bool ok = ioctl(file, VCIO_PROPERTY, &command) >= 0 && !command.failure &&
                    strncmp(command.text, answer, strlen(answer)) == 0;
    close(file);
    *flags = ok ? (unsigned)strtoul(command.text + strlen(answer), NULL, 16) : 0;
    return ok;
}

// Returns the kernel's undervoltage alarm, "0" or "1", or an empty text if it has none.
static TextExcerpt read_alarm(const char *sys)
{
    char pattern[PATH_MAX] = "";
    text_append(pattern, sizeof pattern, "%s/class/hwmon/hwmon*", sys);
    TextExcerpt alarm = {0};
    glob_t sensors = {0};
    glob(pattern, 0, NULL, &sensors);
    for (size_t i = 0; i < sensors.gl_pathc; i++)
        if (strcmp(sysfs_read(sensors.gl_pathv[i], "name").text, "rpi_volt") == 0)
            alarm = sysfs_read(sensors.gl_pathv[i], "in0_lcrit_alarm");
    globfree(&sensors);
    return alarm;
}

PowerReading power_read(const char *root)
{
    char sys[PATH_MAX];
    snprintf(sys, sizeof sys, "%s/sys", root);
    unsigned flags = 0;
    const TextExcerpt alarm = read_alarm(sys);
    PowerReading reading = {.has_alarm = *alarm.text,
                            .has_firmware = ask_firmware(root, "vcio_gencmd", &flags) ||
                                            ask_firmware(root, "vcio", &flags)};
    reading.now = (flags & ALL_BITS) | (*alarm.text == '1' ? POWER_UNDERVOLTAGE : 0);
    reading.since_boot = flags >> POWER_OCCURRED & ALL_BITS;
    if (reading.has_alarm && !reading.has_firmware &&
        strtol(sysfs_read(sys, "class/thermal/thermal_zone0/temp").text, NULL, 10) >=
            CAPPED_MILLIDEGREES)
        reading.now |= POWER_CAPPED;
    return reading;
}

// Takes one sample. Returns whether this is a Raspberry Pi.
static bool sample(PowerMonitor *monitor)
{
    monitor->last = power_read(monitor->root);
    if (!atomic_load(&monitor->samples))
        monitor->first = monitor->last;
    monitor->occurred |= monitor->last.now;
    if (monitor->first.has_firmware)
        monitor->occurred |= monitor->last.since_boot & ~monitor->first.since_boot;
    atomic_store(&monitor->has_alarm, monitor->first.has_alarm);
    atomic_fetch_add(&monitor->samples, 1);
    return monitor->first.has_alarm || monitor->first.has_firmware;
}

static void keep_sampling(void *context)
{
    PowerMonitor *monitor = context;
    while (sample(monitor) && !atomic_load(&monitor->is_ending))
        for (int ms = 0; ms < SAMPLE_MS && !atomic_load(&monitor->is_ending); ms += SLEEP_MS)
            usleep(1000 * SLEEP_MS);
}

void power_monitor_start(PowerMonitor *monitor, const char *root)
{
    monitor->root = root;
    workers_start(&monitor->thread, 1, keep_sampling, monitor, &(Error){0});
}

bool power_monitor_is_behind(const PowerMonitor *monitor, int64_t time_ns)
{
    return atomic_load(&monitor->has_alarm) &&
           clock_real_ns() < time_ns + (POWER_ALARM_MS + SAMPLE_MS) * NS_PER_MS;
}

TextExcerpt power_monitor_stop(PowerMonitor *monitor)
{
    atomic_store(&monitor->is_ending, true);
    workers_join(&monitor->thread);
    TextExcerpt flags = {0};
    if (monitor->first.has_alarm || monitor->first.has_firmware)
        snprintf(flags.text, sizeof flags.text, "%x",
                 monitor->last.now | monitor->occurred << POWER_OCCURRED);
    return flags;
}

// The doctor's checks of the computer itself.
#include "common/base/workers.h"
#include "controller/doctor/doctor.h"
#include "controller/doctor/host/power.h"
#include "controller/doctor/host/sysfs.h"
#include "solver/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(const Doctor *doctor, const char *check, FindingStatus status,
                   const char *detail, const char *remedy)
{
    doctor->report(doctor->context,
                   &(Finding){check, status, detail, status >= FINDING_WARNING ? remedy : ""});
}

void doctor_check_tables(const Doctor *doctor)
{
    char folder[PATH_MAX];
    Error error;
    Tables *tables = table_store_default_folder(folder, &error)
                         ? tables_open(&(TableStore){.folder = folder, .only_read = true}, &error)
                         : NULL;
    report(doctor, "tables", tables ? FINDING_OK : FINDING_WARNING, tables ? folder : error.message,
           "run fourfold tables build");
    tables_free(tables);
}

static void check_flags(const Doctor *doctor, const char *check, const PowerReading *power,
                        unsigned bits, const char *remedy)
{
    if (!power->has_alarm && !power->has_firmware)
        report(doctor, check, FINDING_SKIPPED, "only a Raspberry Pi reports this", "");
    else if (power->now & bits)
        report(doctor, check, FINDING_FAULT, "now", remedy);
    else if (power->since_boot & bits)
        report(doctor, check, FINDING_WARNING, "not now, but since boot", remedy);
    else
        report(doctor, check, FINDING_OK,
               power->has_firmware ? "none since boot"
                                   : "none now; vcgencmd get_throttled tells of earlier times",
               "");
}

static void try_realtime(void *allowed)
{
    *(bool *)allowed = workers_make_realtime(REALTIME_PRIORITY_MOST);
}

void doctor_check_host(const Doctor *doctor, const char *root)
{
    const PowerReading power = power_read(root);
    check_flags(doctor, "undervoltage", &power, POWER_UNDERVOLTAGE,
                "use the Pi's own power supply, and never feed motors or servos from the Pi");
    check_flags(doctor, "throttling", &power, POWER_SLOWED,
                "fit a heat sink and a fan, and check the power supply");
    const TextExcerpt governor =
        sysfs_read(root, "sys/devices/system/cpu/cpufreq/policy*/scaling_governor");
    FindingStatus status = FINDING_SKIPPED;
    if (*governor.text)
        status = strcmp(governor.text, "performance") == 0 ? FINDING_OK : FINDING_WARNING;
    report(doctor, "governor", status,
           *governor.text ? governor.text : "the kernel does not set this processor's speed",
           "echo performance | sudo tee /sys/devices/system/cpu/cpufreq/policy*/scaling_governor");
    bool allowed = false;
    Workers trial;
    Error ignored;
    workers_start(&trial, 1, try_realtime, &allowed, &ignored);
    workers_join(&trial);
    report(doctor, "real time", allowed ? FINDING_OK : FINDING_WARNING,
           allowed ? "allowed" : "not allowed, so the solver can delay step pulses",
           "add \"YOUR_USER - rtprio 50\" to /etc/security/limits.conf, and log in again");
}

// The checks of the computer itself.
#include "common/base/workers.h"
#include "controller/doctor/doctor.h"
#include "controller/doctor/sysfs.h"
#include "solver/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The bits of a Raspberry Pi's get_throttled; those 16 higher say that it has been so since boot.
enum { UNDERVOLTAGE = 0x1, SLOWED = 0xe, SINCE_BOOT = 16 };

static void report(const Doctor *doctor, const char *check, Verdict verdict, const char *detail,
                   const char *mend)
{
    doctor->report(doctor->context,
                   &(Finding){check, verdict, detail, verdict >= VERDICT_WARNING ? mend : ""});
}

void doctor_check_tables(const Doctor *doctor)
{
    char folder[PATH_MAX];
    Error error;
    Tables *tables = table_store_default_folder(folder, &error)
                         ? tables_open(&(TableStore){.folder = folder, .only_read = true}, &error)
                         : NULL;
    report(doctor, "tables", tables ? VERDICT_OK : VERDICT_WARNING, tables ? folder : error.message,
           "run fourfold tables build");
    tables_free(tables);
}

static void check_flags(const Doctor *doctor, const char *check, const Excerpt *flags,
                        unsigned long bits, const char *mend)
{
    const unsigned long set = strtoul(flags->text, NULL, 16);
    if (!*flags->text)
        report(doctor, check, VERDICT_SKIPPED, "only a Raspberry Pi reports this", "");
    else if (set & bits)
        report(doctor, check, VERDICT_FAULT, "now", mend);
    else
        report(doctor, check, set >> SINCE_BOOT & bits ? VERDICT_WARNING : VERDICT_OK,
               set >> SINCE_BOOT & bits ? "not now, but since boot" : "none since boot", mend);
}

static void try_realtime(void *allowed)
{
    *(bool *)allowed = workers_make_realtime(REALTIME_PRIORITY_MOST);
}

void doctor_check_host(const Doctor *doctor, const char *sys)
{
    const Excerpt flags = sysfs_throttled(sys);
    check_flags(doctor, "undervoltage", &flags, UNDERVOLTAGE,
                "use the Pi's own power supply, and never feed motors or servos from the Pi");
    check_flags(doctor, "throttling", &flags, SLOWED,
                "fit a heat sink and a fan, and check the power supply");
    const Excerpt governor = sysfs_read(sys, "devices/system/cpu/cpufreq/policy*/scaling_governor");
    report(doctor, "governor",
           !*governor.text                             ? VERDICT_SKIPPED
           : strcmp(governor.text, "performance") == 0 ? VERDICT_OK
                                                       : VERDICT_WARNING,
           *governor.text ? governor.text : "the kernel does not set this processor's speed",
           "echo performance | sudo tee /sys/devices/system/cpu/cpufreq/policy*/scaling_governor");
    bool allowed = false;
    Workers trial;
    Error ignored;
    workers_start(&trial, 1, try_realtime, &allowed, &ignored);
    workers_join(&trial);
    report(doctor, "real time", allowed ? VERDICT_OK : VERDICT_WARNING,
           allowed ? "allowed" : "not allowed, so the solver can delay step pulses",
           "add \"YOUR_USER - rtprio 50\" to /etc/security/limits.conf, and log in again");
}

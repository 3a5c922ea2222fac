// Undervoltage and throttling on a Raspberry Pi. `root` is the folder that holds dev and sys: "" on
// a real machine.
#pragma once

#include "common/base/io/text.h"
#include "common/base/workers.h"

#include <stdatomic.h>

// The bits of `vcgencmd get_throttled`. Those 16 higher say that the same has occurred.
enum { POWER_UNDERVOLTAGE = 0x1, POWER_CAPPED = 0x2, POWER_SLOWED = 0xe, POWER_OCCURRED = 16 };

// The kernel's undervoltage alarm is renewed this often, and tells of the time since it last was.
enum { POWER_ALARM_MS = 2000 };

typedef struct {
    bool has_alarm; // the kernel's
    bool has_firmware; // it answered, so `since_boot` is known
    unsigned now, since_boot;
} PowerReading;

// Returns what the kernel and the firmware say now. On another computer than a Pi, neither answers.
PowerReading power_read(const char *root);

// Samples the power on a thread of its own. It starts zeroed.
typedef struct {
    const char *root;
    Workers thread;
    atomic_bool is_ending;
    atomic_int samples;
    atomic_bool has_alarm;
    PowerReading first, last;
    unsigned occurred;
} PowerMonitor;

// Starts sampling. `monitor` must stay in place, and `root` must last, until it is stopped.
void power_monitor_start(PowerMonitor *monitor, const char *root);
// Returns whether an undervoltage at that time on the real clock may not have shown yet.
bool power_monitor_is_behind(const PowerMonitor *monitor, int64_t time_ns);
// Stops sampling, and returns the bits in hexadecimal: what holds now, and what has occurred since
// the start. The text is empty on other computers, and if it never started. It may be called again.
TextExcerpt power_monitor_stop(PowerMonitor *monitor);

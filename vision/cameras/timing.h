// When a frame was exposed at the earliest, and how long to wait for one.
#pragma once

#include "common/base/clock.h"
#include "common/rig/rig.h"

// What is known of a frame as it arrives. Zero stands for unknown.
typedef struct {
    int64_t arrival_ns; // on the monotonic clock
    int64_t suspended_ns; // how far CLOCK_BOOTTIME is ahead of that
    int64_t sensor_ns; // libcamera's SensorTimestamp
    int64_t exposure_ns;
    int64_t period_ns;
} FrameTimes;

// On the monotonic clock. It errs on the early side.
int64_t timing_exposure_start_ns(const FrameTimes *times);
int64_t timing_suspended_ns(void);

int64_t timing_period_ns(const RigCamera *settings);
// How long a camera may keep a caller waiting before it counts as stalled.
int64_t timing_patience_ns(const RigCamera *settings);
// When a wait that begins now, for a frame from after `time_ns`, gives up.
int64_t timing_deadline_ns(const RigCamera *settings, int64_t time_ns);

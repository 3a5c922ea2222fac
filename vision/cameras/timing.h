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

// Returns when the frame's exposure began, on the monotonic clock. It errs on the early side.
int64_t timing_exposure_start_ns(const FrameTimes *times);
// Returns how far CLOCK_BOOTTIME is ahead of the monotonic clock: the time spent suspended.
int64_t timing_suspended_ns(void);

// Returns the time between frames at the camera's configured rate.
int64_t timing_period_ns(const RigCamera *settings);
// Returns how long a camera may keep a caller waiting before it counts as stalled.
int64_t timing_timeout_ns(const RigCamera *settings);
// Returns when to give up a wait that begins now, for a frame from after `time_ns`.
int64_t timing_deadline_ns(const RigCamera *settings, int64_t time_ns);

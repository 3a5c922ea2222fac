// What a live camera shows and what could not be locked on it, as found when it was opened.
#pragma once

#include "common/base/error.h"

enum { MISSED_LOCKS_MAX = 8 };

// A rectangle, in the sensor's own pixels.
typedef struct {
    int x, y, width, height;
} Region;

// How a camera's white balance follows red_gain and blue_gain.
typedef enum {
    BALANCE_GAINS,
    BALANCE_TEMPERATURE, // only their ratio counts
    BALANCE_NONE,
} Balance;

// A setting that could not be held fixed, and what the user can do about it.
typedef struct {
    char detail[160];
    const char *remedy;
} MissedLock;

typedef struct {
    int sensor_width, sensor_height;
    Region crop; // the part of the sensor that the frames show; zero if the camera does not say
    bool is_narrowed; // another mode would show more
    Balance balance;
    double most_gain;
    int missed_count;
    MissedLock missed[MISSED_LOCKS_MAX];
    const MissedLock *clamped_gain; // of those, an automatic gain that met its limit; or NULL
} CameraReport;

// Adds a lock that could not be set, and returns its entry in the report. `remedy` must be a
// constant.
const MissedLock *report_missed(CameraReport *report, const char *remedy, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The requests of a streaming camera: the controls that go to it, and the frames that come back.
#pragma once

#include "vision/camera.h"

enum { CONTROLS_MAX = 12 };

// A camera control. It goes by libcamera's name for it, since each version has another set.
typedef struct {
    const char *name;
    int count;
    double values[2];
} Control;

typedef struct {
    int count;
    Control items[CONTROLS_MAX];
} Controls;

// What a camera reports about a frame; NAN for what it does not report.
typedef struct {
    double sensor_ns, exposure_us, period_us;
    double gain, red_gain, blue_gain;
    double focus_dioptres, focus_state;
} FrameMetadata;

typedef enum { COMPLETED_GOOD, COMPLETED_DAMAGED, COMPLETED_CANCELLED } CompletionStatus;

typedef struct {
    int slot; // the buffer that it is in
    CompletionStatus status;
    Frame frame; // without its time
    FrameMetadata metadata;
} CompletedRequest;

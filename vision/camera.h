// What takes pictures.
#pragma once

#include "common/picture/picture.h"

typedef enum { FRAME_RGB24 } FrameFormat;

typedef struct {
    FrameFormat format;
    int width, height;
    size_t stride;
    uint8_t *bytes;
    int64_t exposure_start_ns; // on the shared clock
} Frame;

typedef struct Camera Camera;
struct Camera {
    // Waits for a frame whose exposure began no sooner than the time, and lends it.
    bool (*frame_after)(Camera *camera, int64_t time_ns, Frame *frame, Error *error);
    // A camera lends one frame at a time.
    void (*give_back)(Camera *camera, Frame *frame);
};

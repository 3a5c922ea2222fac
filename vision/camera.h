// The interface of a camera, real or simulated, and the frames that it gives.
#pragma once

#include "common/picture/picture.h"

// Pixel formats, named by the order of the bytes in memory.
typedef enum {
    FRAME_RGB24,
    FRAME_BGR24,
    FRAME_RGBX32,
    FRAME_BGRX32,
    FRAME_NV12,
    FRAME_YUYV,
    FRAME_MJPEG,
} FrameFormat;

typedef struct {
    FrameFormat format;
    int width, height;
    bool full_range, rec709; // YUV is otherwise 16 to 235, and BT.601
    size_t stride;
    uint8_t *bytes;
    int64_t exposure_start_ns; // on the shared clock
    size_t size; // MJPEG only
    uint8_t *chroma; // NV12's second plane, with the same stride
} Frame;

typedef struct Camera Camera;
struct Camera {
    // Waits for a frame whose exposure began no sooner than `time_ns`. The frame's bytes stay the
    // camera's, and are valid until give_back.
    bool (*frame_after)(Camera *camera, int64_t time_ns, Frame *frame, Error *error);
    // Returns a frame to the camera. A camera lends one frame at a time.
    void (*give_back)(Camera *camera, Frame *frame);
    // Copies the latest frame into a new picture, which the caller releases. It neither waits nor
    // holds the camera up. One other thread may call it while the camera is in use.
    bool (*peek)(Camera *camera, Picture *picture, Error *error);
};

// The `frames` of an attempt's evidence, grouped into looks. A look is one scan of the whole cube.
#pragma once

#include "controller/history/evidence/folder.h"
#include "vision/robot/observations.h"

typedef struct {
    int camera;
    double at_ms;
    int stickers[STICKERS_MAX]; // as observations_add takes them
    uint32_t orientations; // as bits: the rotations of the cube in which it shows those stickers
    size_t groups_before; // how many recorded groups had ended; set by timing_check
} RecordedFrame;

// The indexes of a look's first and last frames.
typedef struct {
    size_t first, last;
} RecordedLook;

typedef struct {
    const AttemptEvidence *evidence;
    const Rig *rig;
    RecordedFrame *frames;
    RecordedLook *looks;
    size_t count, look_count;
} FrameLog;

// Reads the list of frames. Fails unless there are some, each is well formed, they are in order,
// and their files have the recorded size. The evidence and the rig must outlive the log. End it
// with frame_log_release, also after a failure.
bool frame_log_read(FrameLog *log, const AttemptEvidence *evidence, const Rig *rig, Error *error);
// Frees what frame_log_read has read.
void frame_log_release(FrameLog *log);
// Reads the cube from the pictures of a look, counted from 0. Fails unless the reading is sure;
// `scan` then has the best guess, or a cube of size 0.
bool frame_log_scan(const FrameLog *log, size_t look, const VisionCalibration *vision_calibration,
                    Scan *scan, Error *error);

// The frames of an attempt, kept in memory until the clock has stopped.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"

typedef struct {
    Picture picture;
    int look; // from 1
    int camera;
    int64_t exposure_start_ns;
    int stickers[STICKERS_MAX]; // as observations_add takes them
} CapturedFrame;

// Starts zeroed; end it with captured_frames_release.
typedef struct {
    CapturedFrame *items;
    size_t count, capacity, bytes;
    int looks;
    bool drops_early_looks; // when it is full, all looks but the last make room
} CapturedFrames;

// Takes over the frame's picture, as part of the last look. It is dropped if `frames` is NULL or
// full.
void captured_frames_add(CapturedFrames *frames, CapturedFrame *frame);
// Takes these stickers of the cube out of the frames of the last look. `frames` may be NULL.
void captured_frames_forget(CapturedFrames *frames, const bool *stickers);
// Returns the index of the last look's first frame, or the count if it has none.
size_t captured_frames_last_look(const CapturedFrames *frames);
// Frees the frames, and leaves the list empty.
void captured_frames_release(CapturedFrames *frames);

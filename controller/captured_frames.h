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
    CapturedFrame *photos;
    size_t count, capacity, bytes;
    int looks;
} CapturedFrames;

// Takes over the picture. It is dropped if there is no album, or no room.
void captured_frames_add(CapturedFrames *album, CapturedFrame *photo);
// Takes these stickers of the cube out of the photos of the last look. `album` may be NULL.
void captured_frames_forget(CapturedFrames *album, const bool *stickers);
void captured_frames_release(CapturedFrames *album);

// A camera that never stops: its buffers go round, and the newest frame is kept for the asking.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/shot.h"

#include <pthread.h>

// Hands a slot to the device, which later answers with stream_deliver from another thread.
typedef bool StreamQueue(void *device, int slot, const Controls *controls);

typedef struct {
    Camera camera; // first, so that a Camera is also its Stream
    RigCamera settings;
    StreamQueue *queue;
    void *device;
    pthread_mutex_t mutex; // for all below
    pthread_cond_t changed;
    const char *fault; // once set, nothing more is queued
    Shot newest;
    int lent_slot, peeked_slot;
    bool peek_must_requeue;
    Controls unsent;
    int controls_slot; // that carries the last controls, until it is back
    int64_t good_count, bad_count;
    int cancelled_in_a_row;
    int64_t last_sensor_ns;
    Picture decoded; // an MJPEG frame that is lent; only the borrower's thread uses it
} Stream;

void stream_init(Stream *stream, const RigCamera *settings, StreamQueue *queue, void *device);
// The device must have been stopped.
void stream_release(Stream *stream);

// Queues every slot, and with the first some controls that the camera is free to refuse.
void stream_start(Stream *stream, int slots, const Controls *controls);
void stream_deliver(Stream *stream, const Shot *shot);
// For good. `fault` must be a constant, and completes "the camera ...".
void stream_end(Stream *stream, const char *fault);

// Waits for one more frame, and gives what the camera says about it.
bool stream_watch(Stream *stream, ShotFacts *facts, Error *error);
// Gives the mean level, from 0 to 255, of one more frame.
bool stream_meter(Stream *stream, double *level, Error *error);
// Sends the controls, and waits until they show in the frames.
bool stream_apply(Stream *stream, const Controls *controls, Error *error);

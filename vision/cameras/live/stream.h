// The stream of a camera that runs all the time. Its buffers are queued again and again, and the
// newest frame is kept until it is asked for.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/request.h"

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
    CompletedRequest newest;
    int lent_slot, peeked_slot;
    bool peek_must_requeue;
    Controls unsent;
    int controls_slot; // that carries the last controls, until it is back
    int64_t good_count, bad_count;
    int cancelled_in_a_row;
    int64_t last_sensor_ns;
    Picture decoded; // an MJPEG frame that is lent; only the borrower's thread uses it
} Stream;

// Sets the stream up for stream_release. It copies the settings; `device` is passed to `queue`.
void stream_init(Stream *stream, const RigCamera *settings, StreamQueue *queue, void *device);
// Frees what the stream holds. The device must have been stopped.
void stream_release(Stream *stream);

// Queues every slot. The first carries `controls`, which the camera is free to refuse.
void stream_start(Stream *stream, int slots, const Controls *controls);
// Takes a completed request from the device's thread, and queues the slot that this makes free.
void stream_deliver(Stream *stream, const CompletedRequest *completed);
// Ends the stream for good, so that every wait fails. `fault` must be a constant, and completes
// "the camera ...".
void stream_end(Stream *stream, const char *fault);

// Waits for one more frame, and gives its metadata. Returns false if the camera fails.
bool stream_next_metadata(Stream *stream, FrameMetadata *metadata, Error *error);
// Waits for one more frame, and gives its mean level, from 0 to 255. Returns false if the camera
// fails.
bool stream_next_level(Stream *stream, double *level, Error *error);
// Sends the controls, and waits until they show in the frames. Returns false if the camera refuses
// them or fails.
bool stream_apply(Stream *stream, const Controls *controls, Error *error);

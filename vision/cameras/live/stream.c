// Passes frames from a device's thread to the caller's.
#include "vision/cameras/live/stream.h"

#include "common/base/cancel.h"
#include "vision/cameras/timing.h"
#include "vision/frame.h"

#include <math.h>

enum {
    NO_SLOT = -1,
    CANCELLED_MAX = 32,
    WAKING_MS = 3000, // extra time for the first frame, which USB cameras are slow to give
    CANCEL_POLL_MS = 20,
    CONTROL_DELAY_FRAMES = 8, // sensors take up to 4, and a USB camera has frames under way
};

static void requeue(Stream *stream, int slot)
{
    if (slot == NO_SLOT || stream->fault)
        return;
    if (slot == stream->peeked_slot) {
        stream->peek_must_requeue = true;
        return;
    }
    if (!stream->queue(stream->device, slot, &stream->unsent))
        stream->fault = "takes no more requests; check its cable, and try again";
    if (stream->unsent.count > 0)
        stream->controls_slot = slot;
    stream->unsent.count = 0;
}

static int64_t known_ns(double time_ns)
{
    return time_ns > 0 && time_ns < 0x1p62 ? (int64_t)time_ns : 0;
}

static int64_t exposure_start_ns(Stream *stream, const FrameMetadata *metadata)
{
    // A camera may run slower than it was asked to, and need not say so.
    const double gap_ns =
        stream->last_sensor_ns > 0 ? metadata->sensor_ns - (double)stream->last_sensor_ns : 0;
    const double period_ns =
        fmax(fmax(gap_ns, 1000 * metadata->period_us), (double)timing_period_ns(&stream->settings));
    stream->last_sensor_ns = known_ns(metadata->sensor_ns);
    return timing_exposure_start_ns(
        &(FrameTimes){.arrival_ns = clock_real_ns(),
                      .suspended_ns = timing_suspended_ns(),
                      .sensor_ns = stream->last_sensor_ns,
                      .exposure_ns = known_ns(1000 * metadata->exposure_us),
                      .period_ns = known_ns(period_ns)});
}

void stream_deliver(Stream *stream, const CompletedRequest *completed)
{
    pthread_mutex_lock(&stream->mutex);
    const bool cancelled = completed->status == COMPLETED_CANCELLED;
    stream->cancelled_in_a_row = cancelled ? stream->cancelled_in_a_row + 1 : 0;
    if (!stream->fault && cancelled && completed->slot == stream->controls_slot)
        stream->fault = "refused its settings; remove gain, exposure_ms and fps from its section, "
                        "and try again";
    if (!stream->fault && stream->cancelled_in_a_row >= CANCELLED_MAX)
        stream->fault = "has stopped: libcamera cancels every frame; check the cable";
    if (completed->slot == stream->controls_slot)
        stream->controls_slot = NO_SLOT;
    if (completed->status == COMPLETED_GOOD) {
        const int older = stream->newest.slot;
        stream->newest = *completed;
        stream->newest.frame.exposure_start_ns = exposure_start_ns(stream, &completed->metadata);
        stream->good_count++;
        requeue(stream, older);
    } else {
        stream->bad_count++;
        requeue(stream, completed->slot);
    }
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->mutex);
}

// One wait for a frame, which goes on past damaged ones.
typedef struct {
    int64_t after_ns; // the frame's exposure must begin no sooner
    int64_t timeout_ns, deadline_ns;
    int64_t good_before, bad_before;
} FrameWait;

// Returns the terms of a wait that begins now. Call it with the mutex held.
static FrameWait begin_wait(const Stream *stream, int64_t after_ns)
{
    const int64_t extra_ns =
        after_ns == INT64_MIN && stream->good_count == 0 ? WAKING_MS * NS_PER_MS : 0;
    return (FrameWait){.after_ns = after_ns,
                       .timeout_ns = timing_timeout_ns(&stream->settings) + extra_ns,
                       .deadline_ns = timing_deadline_ns(&stream->settings, after_ns) + extra_ns,
                       .good_before = stream->good_count,
                       .bad_before = stream->bad_count};
}

static bool fail_as_stalled(const Stream *stream, const FrameWait *wait, Error *error)
{
    const char *cause = "it sent no frame; check its cable, and that the supply is strong enough";
    if (stream->bad_count > wait->bad_before)
        cause = "it sent damaged frames; check its cable, or lower its width, height or fps";
    else if (stream->good_count > wait->good_before)
        cause = "it sent only frames from before the time asked for; lower its fps, or give it "
                "more light";
    return FAIL(error, ERROR_FAILED, "the camera stalled: for %.0f ms %s",
                clock_to_ms(wait->timeout_ns), cause);
}

// Waits until a suitable frame is the newest, and more than `past_count` good ones have come. Call
// it with the mutex held.
static bool wait_for_frame(Stream *stream, const FrameWait *wait, int64_t past_count, Error *error)
{
    while (!stream->fault) {
        if (stream->newest.slot != NO_SLOT && stream->good_count > past_count &&
            stream->newest.frame.exposure_start_ns >= wait->after_ns)
            return true;
        const int64_t now_ns = clock_real_ns();
        if (now_ns >= wait->deadline_ns)
            return fail_as_stalled(stream, wait, error);
        if (!cancel_check(error))
            return false;
        const struct timespec until = clock_to_timespec(now_ns + CANCEL_POLL_MS * NS_PER_MS);
        pthread_cond_timedwait(&stream->changed, &stream->mutex, &until);
    }
    return FAIL(error, ERROR_FAILED, "the camera %s", stream->fault);
}

static bool wait_for_next(Stream *stream, Error *error)
{
    const FrameWait wait = begin_wait(stream, INT64_MIN);
    return wait_for_frame(stream, &wait, stream->good_count, error);
}

// Queues the lent slot again. Call it with the mutex held.
static void end_loan(Stream *stream)
{
    requeue(stream, stream->lent_slot);
    stream->lent_slot = NO_SLOT;
    picture_release(&stream->decoded);
}

// Converts the lent frame to RGB. Call it with the mutex held, which it lets go of meanwhile.
static bool decode(Stream *stream, Frame *frame)
{
    pthread_mutex_unlock(&stream->mutex);
    const bool ok = frame_to_picture(frame, &stream->decoded, &(Error){0});
    pthread_mutex_lock(&stream->mutex);
    if (ok)
        *frame = frame_of_picture(&stream->decoded, frame->exposure_start_ns);
    return ok;
}

// Waits for a frame and lends it. Call it with the mutex held. The driver marks only the damage
// that USB noticed, so an MJPEG frame is decoded here, while the arms still stand and the next
// frame would do as well.
static bool lend(Stream *stream, int64_t after_ns, int64_t past_count, Frame *frame, Error *error)
{
    const FrameWait wait = begin_wait(stream, after_ns);
    end_loan(stream);
    while (wait_for_frame(stream, &wait, past_count, error)) {
        *frame = stream->newest.frame;
        stream->lent_slot = stream->newest.slot;
        stream->newest.slot = NO_SLOT;
        if (frame->format != FRAME_MJPEG || decode(stream, frame))
            return true;
        stream->bad_count++;
        end_loan(stream);
        if (clock_real_ns() >= wait.deadline_ns)
            return fail_as_stalled(stream, &wait, error);
    }
    return false;
}

static bool frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *error)
{
    Stream *stream = (Stream *)camera;
    pthread_mutex_lock(&stream->mutex);
    const bool ok = lend(stream, time_ns, 0, frame, error);
    pthread_mutex_unlock(&stream->mutex);
    return ok || FAIL_IN(error, "[%s]", stream->settings.name);
}

static void give_back(Camera *camera, Frame *frame)
{
    Stream *stream = (Stream *)camera;
    pthread_mutex_lock(&stream->mutex);
    end_loan(stream);
    pthread_mutex_unlock(&stream->mutex);
    frame->bytes = NULL;
}

// The slot stays out of the device's hands while it is read.
static bool peek(Camera *camera, Picture *picture, Error *error)
{
    Stream *stream = (Stream *)camera;
    pthread_mutex_lock(&stream->mutex);
    const CompletedRequest completed = stream->newest;
    const char *fault = stream->fault;
    stream->peeked_slot = completed.slot;
    pthread_mutex_unlock(&stream->mutex);
    const bool ok = fault || completed.slot == NO_SLOT
                        ? FAIL(error, fault ? ERROR_FAILED : ERROR_BUSY, "the camera %s",
                               fault ? fault : "has no new frame yet")
                        : frame_to_picture(&completed.frame, picture, error);
    if (!ok && !fault)
        error->kind = ERROR_BUSY; // the next frame may be whole
    pthread_mutex_lock(&stream->mutex);
    stream->peeked_slot = NO_SLOT;
    if (stream->peek_must_requeue)
        requeue(stream, completed.slot);
    stream->peek_must_requeue = false;
    pthread_mutex_unlock(&stream->mutex);
    return ok;
}

void stream_init(Stream *stream, const RigCamera *settings, StreamQueue *queue, void *device)
{
    *stream = (Stream){.camera = {frame_after, give_back, peek},
                       .settings = *settings,
                       .queue = queue,
                       .device = device,
                       .newest.slot = NO_SLOT,
                       .lent_slot = NO_SLOT,
                       .peeked_slot = NO_SLOT,
                       .controls_slot = NO_SLOT};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&stream->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&stream->mutex, NULL);
}

void stream_release(Stream *stream)
{
    picture_release(&stream->decoded);
    pthread_cond_destroy(&stream->changed);
    pthread_mutex_destroy(&stream->mutex);
}

void stream_start(Stream *stream, int slots, const Controls *controls)
{
    pthread_mutex_lock(&stream->mutex);
    stream->unsent = *controls;
    for (int slot = 0; slot < slots; slot++)
        requeue(stream, slot);
    stream->controls_slot = NO_SLOT;
    pthread_mutex_unlock(&stream->mutex);
}

void stream_end(Stream *stream, const char *fault)
{
    pthread_mutex_lock(&stream->mutex);
    stream->fault = fault;
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->mutex);
}

bool stream_next_metadata(Stream *stream, FrameMetadata *metadata, Error *error)
{
    pthread_mutex_lock(&stream->mutex);
    const bool ok = wait_for_next(stream, error);
    *metadata = stream->newest.metadata;
    pthread_mutex_unlock(&stream->mutex);
    return ok;
}

bool stream_next_level(Stream *stream, double *level, Error *error)
{
    Frame frame;
    Picture picture;
    pthread_mutex_lock(&stream->mutex);
    const bool is_lent = lend(stream, INT64_MIN, stream->good_count, &frame, error);
    pthread_mutex_unlock(&stream->mutex);
    const bool ok = is_lent && frame_to_picture(&frame, &picture, error);
    give_back(&stream->camera, &frame);
    if (!ok)
        return false;
    *level = frame_mean_level(&picture);
    picture_release(&picture);
    return true;
}

bool stream_apply(Stream *stream, const Controls *controls, Error *error)
{
    pthread_mutex_lock(&stream->mutex);
    stream->unsent = *controls;
    bool ok = true;
    while (ok && (stream->unsent.count > 0 || stream->controls_slot != NO_SLOT))
        ok = wait_for_next(stream, error);
    const int64_t shown_count = stream->good_count + CONTROL_DELAY_FRAMES;
    while (ok && stream->good_count < shown_count)
        ok = wait_for_next(stream, error);
    pthread_mutex_unlock(&stream->mutex);
    return ok;
}

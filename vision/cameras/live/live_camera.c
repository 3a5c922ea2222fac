// Joins a sensor to a stream, and takes it through the steps that lock it.
#include "vision/cameras/live/live_camera.h"

#include "common/base/clock.h"
#include "vision/cameras/live/gain_search.h"
#include "vision/cameras/live/lock_checks.h"
#include "vision/cameras/live/locks.h"
#include "vision/cameras/live/modes.h"

#include <math.h>

enum { CHOOSING_MS = 1500, FOCUSING_MS_MAX = 5000 };

static bool queue(void *sensor, int slot, const Controls *controls)
{
    return sensor_queue(sensor, slot, controls);
}

static void on_completed(void *stream, const CompletedRequest *completed)
{
    stream_deliver(stream, completed);
}

static void on_unplugged(void *stream)
{
    stream_end(stream, "was unplugged; plug it in, and try again");
}

static bool offers(const Sensor *sensor, const char *name)
{
    return sensor_offers_control(sensor, name, &(double){0}, &(double){0});
}

static Controls offered_of(const Sensor *sensor, Controls wanted)
{
    Controls offered = {0};
    for (int i = 0; i < wanted.count; i++)
        if (offers(sensor, wanted.items[i].name))
            offered.items[offered.count++] = wanted.items[i];
    return offered;
}

bool live_camera_start(LiveCamera *live, const RigCamera *settings, Error *error)
{
    if (!(live->sensor = sensor_open(settings->device, error)))
        return false;
    stream_init(&live->stream, settings, queue, live->sensor);
    if (!modes_configure(live->sensor, settings, &live->report, error))
        return false;
    const int slots = sensor_allocate(live->sensor, error);
    if (!slots)
        return false;
    SensorIdentity identity;
    sensor_identify(live->sensor, &identity);
    usb_camera_open(&live->usb, identity.id, identity.device, settings);
    // Some pipelines heed controls only at the start, and others only in a request.
    const Controls opening = locks_opening(settings);
    if (!sensor_start(live->sensor, &opening,
                      (SensorListener){on_completed, on_unplugged, &live->stream}, error))
        return false;
    const Controls offered = offered_of(live->sensor, opening);
    stream_start(&live->stream, slots, &offered);
    live->started_ns = clock_real_ns();
    return true;
}

static bool has_choice_to_make(const LiveCamera *live)
{
    const RigCamera *settings = &live->stream.settings;
    return usb_camera_is_choosing(&live->usb) ||
           (settings->gain == RIG_AUTOMATIC && offers(live->sensor, "ExposureTime")) ||
           (settings->focus_dioptres == RIG_AUTOMATIC && offers(live->sensor, "AfMode")) ||
           ((settings->red_gain == RIG_AUTOMATIC || settings->blue_gain == RIG_AUTOMATIC) &&
            offers(live->sensor, "ColourGains"));
}

static bool wait_for_choice(LiveCamera *live, FrameMetadata *chosen, Error *error)
{
    for (;;) {
        const bool is_focusing =
            locks_focus_is_moving(chosen) || usb_camera_is_focusing(&live->usb);
        const int wait_ms = is_focusing ? FOCUSING_MS_MAX : CHOOSING_MS;
        if (clock_real_ns() >= live->started_ns + wait_ms * NS_PER_MS)
            return true;
        if (!stream_next_metadata(&live->stream, chosen, error))
            return false;
    }
}

static bool apply(LiveCamera *live, Controls wanted, Error *error)
{
    const Controls offered = offered_of(live->sensor, wanted);
    return offered.count == 0 || stream_apply(&live->stream, &offered, error);
}

bool live_camera_lock(LiveCamera *live, Error *error)
{
    Stream *stream = &live->stream;
    const RigCamera *settings = &stream->settings;
    FrameMetadata chosen;
    if (!stream_next_metadata(stream, &chosen, error))
        return false;
    if (has_choice_to_make(live) && !wait_for_choice(live, &chosen, error))
        return false;
    // A USB camera does not say which gain it chose, so its brightness is kept in place of that.
    const bool must_search = settings->gain == RIG_AUTOMATIC && !isfinite(chosen.gain) &&
                             offers(live->sensor, "ExposureTime");
    double level = 0;
    if (must_search && !stream_next_level(stream, &level, error))
        return false;
    usb_camera_lock_colour_and_focus(&live->usb, &live->report);
    // In a step of its own, since a USB camera refuses a value in automatic mode.
    if (!apply(live, locks_manual(), error))
        return false;
    const Controls values = locks_final(settings, &chosen);
    FrameMetadata locked;
    if (!apply(live, values, error) || !stream_next_metadata(stream, &locked, error))
        return false;
    usb_camera_lock_exposure(&live->usb, &locked, &live->report);
    lock_checks_run(live->sensor, live->usb.is_open, settings, &values, &locked, &live->report);
    return !must_search || gain_search_run(live->sensor, stream, level, &live->report, error);
}

void live_camera_release(LiveCamera *live)
{
    if (!live->sensor)
        return;
    stream_end(&live->stream, "is closed");
    usb_camera_close(&live->usb);
    sensor_free(live->sensor);
    stream_release(&live->stream);
    live->sensor = NULL;
}

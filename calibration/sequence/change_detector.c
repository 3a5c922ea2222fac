// The change detector: counts the pixels that have clearly changed, once a change in the light is
// allowed for.
#include "calibration/sequence/change_detector.h"

#include "common/picture/opencv.h"
#include "vision/frame.h"

#include <math.h>

enum { SIDE = 160, CLEAR_CHANGE = 30, LEAST_PIXELS = 8, NOISE_FRAMES = 3 };

// Of a pixel's level. Daylight may change a part of the picture by so much more than the rest.
static const double LIGHT_SHARE = 0.25;

// What a whole number of small pixels does not cover is left out, which is quicker.
static bool shrink(const Picture *whole, int side, Picture *small, Error *error)
{
    const int longer = whole->width > whole->height ? whole->width : whole->height;
    const int divisor = (longer + side - 1) / side;
    Picture covered = *whole;
    covered.width -= whole->width % divisor;
    covered.height -= whole->height % divisor;
    return opencv_resize(&covered, whole->width / divisor, whole->height / divisor, small, error);
}

bool change_detector_take_picture(const ControllerParts *parts, int camera, int64_t after_ns,
                                  int side, Picture *picture, int64_t *start_ns, Error *error)
{
    Camera *own = parts->cameras[camera];
    Driver *driver = parts->driver;
    Frame frame;
    Picture whole;
    *picture = (Picture){0};
    if (!driver->pause(driver, 0, error))
        return false;
    if (!own->frame_after(own, after_ns, &frame, error))
        return FAIL_IN(error, "[%s]", parts->rig->cameras.at[camera].name);
    bool ok = frame_to_picture(&frame, &whole, error);
    if (start_ns)
        *start_ns = frame.exposure_start_ns;
    own->give_back(own, &frame);
    if (ok)
        ok = shrink(&whole, side, picture, error);
    picture_release(&whole);
    return ok;
}

static bool count_changes(const ChangeDetector *detector, int64_t after_ns, int *count,
                          int64_t *start_ns, Error *error)
{
    Picture now;
    if (!change_detector_take_picture(detector->parts, detector->camera, after_ns, SIDE, &now,
                                      start_ns, error))
        return false;
    const double gain = frame_mean_level(&detector->still) / fmax(frame_mean_level(&now), 1e-3);
    *count = 0;
    for (int y = 0; y < now.height && y < detector->still.height; y++)
        for (int x = 0; x < now.width && x < detector->still.width; x++) {
            double change = 0;
            double level = 0;
            for (int channel = 0; channel < 3; channel++) {
                const double is = gain * picture_at(&now, x, y)[channel];
                const double was = picture_at(&detector->still, x, y)[channel];
                change += fabs(is - was);
                level += is > was ? is : was;
            }
            *count += change > 3 * CLEAR_CHANGE && change > LIGHT_SHARE * level;
        }
    picture_release(&now);
    return true;
}

bool change_detector_start(ChangeDetector *detector, const ControllerParts *parts, int camera,
                           Error *error)
{
    *detector = (ChangeDetector){.parts = parts, .camera = camera};
    int64_t start_ns = clock_now_ns(parts->clock) + PICTURE_STILL_MS * NS_PER_MS;
    if (!change_detector_take_picture(parts, camera, start_ns, SIDE, &detector->still, &start_ns,
                                      error))
        return false;
    for (int i = 0; i < NOISE_FRAMES; i++) {
        int count = 0;
        if (!count_changes(detector, start_ns + 1, &count, &start_ns, error))
            return false;
        if (count > detector->noise)
            detector->noise = count;
    }
    return true;
}

bool change_detector_renew(ChangeDetector *detector, Error *error)
{
    picture_release(&detector->still);
    return change_detector_take_picture(detector->parts, detector->camera,
                                        clock_now_ns(detector->parts->clock), SIDE,
                                        &detector->still, NULL, error);
}

void change_detector_release(ChangeDetector *detector)
{
    picture_release(&detector->still);
}

bool change_detector_compare(const ChangeDetector *detector, int64_t after_ns, bool *differs,
                             int64_t *start_ns, Error *error)
{
    int count = 0;
    const bool ok = count_changes(detector, after_ns, &count, start_ns, error);
    *differs = count > LEAST_PIXELS + 2 * detector->noise;
    return ok;
}

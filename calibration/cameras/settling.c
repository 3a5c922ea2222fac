// Measured once with the camera, and again once the motors have their full speed.
#include "calibration/cameras/settling.h"

#include "calibration/sequence/change_detector.h"

enum { SETTLE_REPEATS = 6, SETTLE_MS_MAX = 1000 };

// The arms slide or turn away and come back, so the picture that they settle to is known.
bool settling_time(Parade *parade, int camera)
{
    const Pose grips[] = {parade_open_grip(parade, 0), parade_open_grip(parade, 1)};
    const bool has_two = !pose_has_same_depths(&grips[0], &grips[1]);
    RigCamera *settings = &parade->calibrator->fitted->rig.cameras.at[camera];
    Driver *driver = parade->controller->parts.driver;
    Watch watch = {0};
    int64_t latest_ns = -1;
    bool ok =
        parade_grip(parade, &grips[0]) && watch_begin(&watch, parade->controller, camera, parade->error);
    for (int i = 0; ok && i < 2 * SETTLE_REPEATS; i++) {
        ok = driver->pause(driver, 1 + i / 2 * 1000 / settings->fps / SETTLE_REPEATS,
                           parade->error) &&
             (i % 2 || !has_two ? parade_rock(parade)
                                : parade_grip(parade, &grips[1]) && parade_grip(parade, &grips[0]));
        const int64_t end_ns = clock_now_ns(parade->controller->parts.clock);
        int64_t frame_ns = end_ns - 1;
        for (int still = 0; ok && still < 2;) {
            bool differs = false;
            ok = watch_compare(&watch, frame_ns + 1, &differs, &frame_ns, parade->error) &&
                 (!differs || frame_ns - end_ns < SETTLE_MS_MAX * NS_PER_MS ||
                  FAIL(parade->error, ERROR_FAILED,
                       "the picture of [%s] does not settle; fix the camera and the light firmly, "
                       "and keep the arms from shifting the cube",
                       settings->name));
            still = differs ? 0 : still + 1;
            latest_ns = differs && frame_ns - end_ns > latest_ns ? frame_ns - end_ns : latest_ns;
        }
    }
    // A frame just after the last that was seen to move might have moved too.
    settings->settle_ms = latest_ns < 0 ? 0 : (int)(latest_ns / NS_PER_MS) + 500 / settings->fps;
    watch_release(&watch);
    return ok;
}

static bool time_all(Parade *parade, json_t *report)
{
    const Rig *rig = &parade->calibrator->fitted->rig;
    for (int i = 0; i < rig->cameras.count; i++) {
        if (!settling_time(parade, i))
            return false;
        json_object_set_new(report, rig->cameras.at[i].name,
                            json_pack("{si}", "settle_ms", rig->cameras.at[i].settle_ms));
    }
    return controller_regrip(parade->controller, parade->error);
}

bool calibrate_settling(const Calibrator *calibrator, json_t *report, Error *error)
{
    Station *station = calibrator->station;
    Calibrator at_speed = *calibrator;
    at_speed.speed_percent = 100;
    Parade parade = {0};
    const bool ok =
        latch_check_ready(&station->latch, error) && station_connect_cameras(station, error) &&
        station_begin(station, error) &&
        station_end(station, parade_begin(&parade, &at_speed, error) && time_all(&parade, report),
                    error);
    controller_free(parade.controller);
    return ok;
}

// The settling step. Settling is measured once in the camera step, and again here once the motors
// have their full speed.
#include "calibration/cameras/settling.h"

#include "calibration/sequence/change_detector.h"
#include "calibration/steps.h"

enum { SETTLE_REPEATS = 6, SETTLE_MS_MAX = 1000 };

// The arms slide or turn away and come back, so the picture that they settle to is known.
static bool move_and_return(CalibrationSequence *sequence, const Pose grips[2], bool slides)
{
    if (!slides)
        return sequence_rock(sequence);
    if (!sequence_grip(sequence, &grips[1]))
        return false;
    return sequence_grip(sequence, &grips[0]);
}

// Watches until two frames in a row are still. Raises `latest_ns` to the time from now to the last
// frame that was not.
static bool await_stillness(CalibrationSequence *sequence, const ChangeDetector *detector,
                            int64_t *latest_ns)
{
    const ControllerParts *parts = &sequence->controller->parts;
    const int64_t end_ns = clock_now_ns(parts->clock);
    int64_t frame_ns = end_ns - 1;
    for (int still = 0; still < 2;) {
        bool differs = false;
        if (!change_detector_compare(detector, frame_ns + 1, &differs, &frame_ns, sequence->error))
            return false;
        still = differs ? 0 : still + 1;
        if (!differs)
            continue;
        if (frame_ns - end_ns >= SETTLE_MS_MAX * NS_PER_MS)
            return FAIL(sequence->error, ERROR_FAILED,
                        "the picture of [%s] does not settle; fix the camera and the light firmly, "
                        "and keep the arms from shifting the cube",
                        parts->rig->cameras.at[detector->camera].name);
        if (frame_ns - end_ns > *latest_ns)
            *latest_ns = frame_ns - end_ns;
    }
    return true;
}

static bool time_motions(CalibrationSequence *sequence, ChangeDetector *detector,
                         const Pose grips[2], RigCamera *settings)
{
    const bool has_two_grips = !pose_has_same_depths(&grips[0], &grips[1]);
    Driver *driver = sequence->controller->parts.driver;
    int64_t latest_ns = -1;
    for (int i = 0; i < 2 * SETTLE_REPEATS; i++) {
        // The pauses vary, so that the motions end at different moments within a frame.
        const int pause_ms = 1 + i / 2 * 1000 / settings->fps / SETTLE_REPEATS;
        if (!driver->pause(driver, pause_ms, sequence->error))
            return false;
        if (!move_and_return(sequence, grips, has_two_grips && i % 2 == 0))
            return false;
        if (!await_stillness(sequence, detector, &latest_ns))
            return false;
        if (!change_detector_renew(detector, sequence->error))
            return false;
    }
    // A frame just after the last that was seen to move might have moved too.
    settings->settle_ms = latest_ns < 0 ? 0 : (int)(latest_ns / NS_PER_MS) + 500 / settings->fps;
    return true;
}

bool settling_time(CalibrationSequence *sequence, int camera)
{
    const Pose grips[] = {sequence_open_grip(sequence, 0), sequence_open_grip(sequence, 1)};
    if (!sequence_grip(sequence, &grips[0]))
        return false;
    ChangeDetector detector;
    bool ok =
        change_detector_start(&detector, &sequence->controller->parts, camera, sequence->error);
    if (ok)
        ok = time_motions(sequence, &detector, grips,
                          &sequence->calibrator->calibrated->rig.cameras.at[camera]);
    change_detector_release(&detector);
    return ok;
}

bool settling_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    const RigCameras *cameras = &calibrator->calibrated->rig.cameras;
    CalibrationSequence sequence;
    if (!sequence_begin(&sequence, calibrator, 100, error))
        return false;
    for (int i = 0; i < cameras->count; i++) {
        if (!settling_time(&sequence, i))
            return false;
        json_object_set_new(report, cameras->at[i].name,
                            json_pack("{si}", "settle_ms", cameras->at[i].settle_ms));
    }
    return controller_regrip(sequence.controller, error);
}

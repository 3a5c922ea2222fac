// The colour step: reads the cube once, then shows each place every colour.
#include "calibration/colours/separation.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/sequence/sequence.h"
#include "calibration/steps.h"
#include "common/base/memory.h"

enum { STATES = 30, TURNS_A_STATE = 3, WHOLE_SIDE = 1 << 20 };

_Static_assert(2 * STATES <= TAUGHT_EXAMPLES_MAX, "a camera keeps every picture of the step");

static bool take_examples(CalibrationSequence *sequence)
{
    CalibratedRig *calibrated = sequence->calibrator->calibrated;
    const Rig *rig = &calibrated->rig;
    const Cube cube = sequence_cube(sequence);
    for (int i = 0; i < rig->cameras.count; i++) {
        CalibratedCamera *camera = &calibrated->vision_calibration.cameras[i];
        Picture picture;
        if (!change_detector_take_picture(&sequence->controller->parts, i,
                                          sequence_still_ns(sequence, i), WHOLE_SIDE, &picture,
                                          NULL, sequence->error))
            return false;
        ViewExample example = view_example(&camera->view, &picture, &cube);
        picture_release(&picture);
        for (int place = 0; place < sticker_count(cube.size); place++)
            if (view_sees(&camera->view, place) &&
                mechanism_hides(&rig->kinematics, &rig->cameras.at[i],
                                &sequence->controller->state.pose, place))
                example.colours[place] = VIEW_HIDDEN;
        calibrated_camera_teach(camera, &example);
    }
    return true;
}

static bool show_patterns(CalibrationSequence *sequence)
{
    const Pose grips[] = {sequence_open_grip(sequence, 0), sequence_open_grip(sequence, 1)};
    for (int state = 0; state < STATES; state++) {
        if (!sequence_shuffle(sequence, TURNS_A_STATE))
            return false;
        for (size_t grip = 0; grip < COUNT_OF(grips); grip++) {
            if (!sequence_grip(sequence, &grips[grip]))
                return false;
            if (!take_examples(sequence))
                return false;
        }
    }
    return sequence_end(sequence);
}

// The cube or the light may be so new that the colours learnt so far only mislead.
static bool read_cube(CalibrationSequence *sequence)
{
    VisionCalibration *vision = &sequence->calibrator->calibrated->vision_calibration;
    LookResult result = sequence_look(sequence);
    if (result == LOOK_UNSURE && vision->has_colours) {
        const Error refusal =
            *sequence->error; // the views know best why, such as by hidden centres
        vision->has_colours = false;
        result = sequence_look(sequence);
        if (result == LOOK_UNSURE)
            *sequence->error = refusal;
    }
    if (result != LOOK_SURE)
        return FAIL_IN(sequence->error, "cannot read the cube to learn from");
    // What is learnt through a camera that has moved would hide that for good.
    return observations_check_cameras(sequence->controller->last_look, sequence->error);
}

bool colour_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    CalibratedRig *calibrated = calibrator->calibrated;
    VisionCalibration *vision = &calibrated->vision_calibration;
    const int cameras = calibrated->rig.cameras.count;
    CalibrationSequence sequence;
    if (!sequence_begin(&sequence, calibrator, calibrator->options->speed_percent, error))
        return false;
    calibrator_tell(calibrator, "Reading the cube, and then turning it to learn its colours");
    if (!read_cube(&sequence))
        return false;
    for (int i = 0; i < cameras; i++)
        calibrated_camera_forget(&vision->cameras[i]);
    if (!show_patterns(&sequence))
        return false;
    if (!vision_calibration_fit(vision, cameras, error))
        return false;
    if (!vision->has_colours)
        return FAIL(error, ERROR_FAILED, "a camera has not seen all six colours");
    if (!vision_calibration_use_usual_names(vision, cameras, error))
        return false;
    separation_report(calibrated, report);
    return true;
}

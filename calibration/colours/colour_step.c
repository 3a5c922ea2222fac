// The colour step: reads the cube once, then shows each place every colour.
#include "calibration/colours/samples.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/sequence/sequence.h"
#include "calibration/steps.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "controller/history/record.h"

enum { STATES = 30, TURNS_A_STATE = 3, WHOLE_SIDE = 1 << 20 };

// In times the noise. At the first, a reading is on the wrong side about once in a thousand.
static const double POOR_SEPARATION = 6;
static const double GOOD_SEPARATION = 10;

static bool take_samples(CalibrationSequence *sequence, Samples *samples)
{
    const CalibratedRig *calibrated = sequence->calibrator->calibrated;
    const Rig *rig = &calibrated->rig;
    const Cube cube = sequence_cube(sequence);
    for (int camera = 0; camera < rig->cameras.count; camera++, samples->pictures++) {
        Picture picture;
        if (!change_detector_take_picture(&sequence->controller->parts, camera,
                                          sequence_still_ns(sequence, camera), WHOLE_SIDE, &picture,
                                          NULL, NULL, sequence->error))
            return false;
        for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++) {
            if (mechanism_hides(&rig->kinematics, &rig->cameras.at[camera],
                                &sequence->controller->state.pose, sticker))
                continue;
            Sample *sample = &samples->items[samples->count++];
            *sample = (Sample){.camera = (uint8_t)camera,
                               .sticker = (uint8_t)sticker,
                               .colour = cube.colour[sticker],
                               .picture = samples->pictures};
            vision_calibration_sample(&calibrated->vision_calibration.cameras[camera],
                                      rig->kinematics.size, sticker, &picture, 1, sample->rgb);
        }
        picture_release(&picture);
    }
    return true;
}

static const char *grade_of(double separation)
{
    if (separation >= GOOD_SEPARATION)
        return "good";
    return separation >= POOR_SEPARATION ? "fair" : "poor";
}

static const char *advice_on(const ClosestColours *closest)
{
    if (closest->separation >= GOOD_SEPARATION)
        return NULL;
    if (closest->clipped > 0.2)
        return "many readings clip: dim the light or move it so that it does not glare, and "
               "calibrate the camera again";
    if (closest->brightest < 140)
        return "the pictures are dark: add light, and calibrate the camera again";
    return "use a steady white light, shut out daylight, and light that place evenly; or use a "
           "cube on which those two colours differ more";
}

static bool learn(CalibrationSequence *sequence, Samples *samples, json_t *report)
{
    const Calibrator *calibrator = sequence->calibrator;
    CalibratedRig *calibrated = calibrator->calibrated;
    const int size = calibrated->rig.kinematics.size;
    calibrated->vision_calibration.has_colours = false;
    calibrator_tell(calibrator, "Reading the cube, and then turning it to learn its colours");
    const Pose grips[] = {sequence_open_grip(sequence, 0), sequence_open_grip(sequence, 1)};
    if (sequence_look(sequence) != LOOK_SURE)
        return FAIL_IN(sequence->error, "cannot read the cube to learn from");
    for (int state = 0; state < STATES; state++) {
        if (!sequence_shuffle(sequence, TURNS_A_STATE))
            return false;
        for (size_t grip = 0; grip < COUNT_OF(grips); grip++) {
            if (!sequence_grip(sequence, &grips[grip]))
                return false;
            if (!take_samples(sequence, samples))
                return false;
        }
    }
    if (!sequence_end(sequence))
        return false;
    samples_learn(samples, &calibrated->rig.cameras, &calibrated->vision_calibration);
    const ClosestColours closest =
        samples_closest(samples, &calibrated->rig.cameras, &calibrated->vision_calibration);
    const char *path = calibrator->options->plot_path;
    json_object_update_new(
        report,
        json_pack("{s[ss] ss ss sf sf ss ss* so*}", "closest",
                  samples_colour_name(closest.colours[0]), samples_colour_name(closest.colours[1]),
                  "camera", calibrated->rig.cameras.at[closest.camera].name, "sticker",
                  sticker_name(size, closest.sticker).text, "separation", closest.separation,
                  "noise", calibrated->vision_calibration.noise, "verdict",
                  grade_of(closest.separation), "advice", advice_on(&closest), "plot",
                  path ? record_text(path) : NULL));
    if (!path)
        return true;
    return samples_plot(samples, &calibrated->vision_calibration, &closest, path, sequence->error);
}

bool colour_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    CalibrationSequence sequence;
    if (!sequence_begin(&sequence, calibrator, calibrator->options->speed_percent, error))
        return false;
    Samples samples = {.items = memory_new((size_t)2 * STATES * RIG_CAMERAS_MAX * STICKERS_MAX,
                                           sizeof(Sample), error)};
    if (!samples.items)
        return false;
    const bool ok = learn(&sequence, &samples, report);
    free(samples.items);
    return ok;
}

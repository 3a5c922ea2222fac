// Sets a camera's exposure and focus by trial.
// Each trial opens the cameras afresh with new settings, so it works on whatever locks they have.
#include "calibration/cameras/exposure/exposure.h"

#include "calibration/cameras/exposure/metering.h"
#include "calibration/cameras/settling.h"
#include "calibration/sequence/change_detector.h"

#include <math.h>

enum { FOCUS_SIDE = 640, FOCUS_MOST = 14, TURNS_A_SHUFFLE = 2 };

static RigCamera *settings_of(const CalibrationSequence *sequence, int camera)
{
    return &sequence->calibrator->calibrated->rig.cameras.at[camera];
}

static bool picture_of(const CalibrationSequence *sequence, int camera, int side, Picture *picture)
{
    return change_detector_take_picture(&sequence->controller->parts, camera,
                                        clock_now_ns(sequence->controller->parts.clock) +
                                            PICTURE_STILL_MS * NS_PER_MS,
                                        side, picture, NULL, sequence->error);
}

static bool reopen(CalibrationSequence *sequence)
{
    return motion_reopen_cameras(sequence->calibrator->motion, sequence->error);
}

typedef struct {
    CalibrationSequence *sequence;
    int camera;
} MeteredCamera;

static bool apply_settings(void *subject)
{
    return reopen(((MeteredCamera *)subject)->sequence);
}

static bool take_picture(void *context, Picture *picture)
{
    const MeteredCamera *subject = context;
    return picture_of(subject->sequence, subject->camera, CUBE_MASK_SIDE, picture);
}

// A turn may end with an arm in front of the cube.
static bool show_cube(CalibrationSequence *sequence)
{
    const Pose grip = sequence_open_grip(sequence, 0);
    return sequence_grip(sequence, &grip);
}

static bool shuffle(void *subject)
{
    CalibrationSequence *sequence = ((MeteredCamera *)subject)->sequence;
    if (!sequence_shuffle(sequence, TURNS_A_SHUFFLE))
        return false;
    return show_cube(sequence);
}

static bool set_exposure(CalibrationSequence *sequence, int camera, Metered *metered)
{
    const CameraReport *report = motion_camera_report(sequence->calibrator->motion, camera);
    const Meter meter = {.apply = apply_settings,
                         .take_picture = take_picture,
                         .shuffle = shuffle,
                         .context = &(MeteredCamera){sequence, camera},
                         .balance = report ? report->balance : BALANCE_GAINS,
                         .most_gain = report ? report->most_gain : INFINITY,
                         .mains_hz = sequence->calibrator->options->mains_hz};
    return metering_run(&meter, settings_of(sequence, camera), metered);
}

// The sharpest focus so far, in hundredths of a dioptre, and the range of sharpness that was seen.
typedef struct {
    const CubeMask *mask;
    int best;
    double most, least;
} FocusSearch;

// Returns the energy of the cube's edges over its brightness, which flicker does not change.
static double sharpness_of(const Picture *picture, const CubeMask *mask)
{
    const MaskBounds box = cube_mask_bounds(mask, picture);
    double edges = 0;
    double light = 1;
    for (int y = box.top; y < box.bottom; y++)
        for (int i = 3 * box.left + 6; i < 3 * box.right; i++) {
            const uint8_t *row = picture_at(picture, 0, y);
            edges += (row[i] - row[i - 6]) * (row[i] - row[i - 6]);
            light += row[i] * row[i];
        }
    return edges / light;
}

static bool try_focus(CalibrationSequence *sequence, int camera, int focus, FocusSearch *search)
{
    if (focus < 0)
        return true;
    settings_of(sequence, camera)->focus_dioptres = focus;
    if (!reopen(sequence))
        return false;
    Picture picture;
    if (!picture_of(sequence, camera, FOCUS_SIDE, &picture))
        return false;
    const double sharpness = sharpness_of(&picture, search->mask);
    picture_release(&picture);
    if (sharpness > search->most)
        search->best = focus;
    search->most = fmax(search->most, sharpness);
    search->least = fmin(search->least, sharpness);
    return true;
}

// Sweeps the whole range coarsely, and then tries either side of the best, in ever finer steps.
static bool set_focus(CalibrationSequence *sequence, int camera, const CubeMask *mask)
{
    enum { COARSE_STEP = 200, FINEST_STEP = 50 };
    FocusSearch search = {.mask = mask, .least = INFINITY};
    for (int focus = 0; focus <= 100 * FOCUS_MOST; focus += COARSE_STEP)
        if (!try_focus(sequence, camera, focus, &search))
            return false;
    for (int step = COARSE_STEP / 2; step >= FINEST_STEP; step /= 2) {
        const int middle = search.best;
        if (!try_focus(sequence, camera, middle - step, &search))
            return false;
        if (!try_focus(sequence, camera, middle + step, &search))
            return false;
    }
    // A lens that is fixed looks the same at all of them.
    settings_of(sequence, camera)->focus_dioptres =
        search.most > 1.15 * search.least
            ? search.best
            : sequence->calibrator->calibrated->nominal.cameras.at[camera].focus_dioptres;
    return reopen(sequence);
}

static const char *advice_on(const RigCamera *settings, const Metered *metered, int mains_hz)
{
    if (metered->level < METERING_TARGET / 2.0)
        return "the picture stays dark: add light";
    if (metered->level >= 254)
        return "the picture stays too bright: dim the light";
    if (!metered->is_settled)
        return "the brightness did not settle: keep the light steady, and see whether fourfold "
               "doctor finds the camera locked";
    if (settings->exposure_ms < lround(500.0 / mains_hz))
        return "the exposure is shorter than the mains' flicker: use a lamp on direct current, or "
               "dim the light or lower fps";
    if (settings->gain > 100 * 2 * METERING_EASY_GAIN)
        return "the gain is high, so pictures are noisy: add light";
    return NULL;
}

bool exposure_calibrate(CalibrationSequence *sequence, int camera, json_t *report)
{
    RigCamera *settings = settings_of(sequence, camera);
    const RigCamera *nominal = &sequence->calibrator->calibrated->nominal.cameras.at[camera];
    const int earlier_ms = settings->settle_ms;
    const bool was_timed = settings->is_located || earlier_ms != nominal->settle_ms;
    Metered metered;
    settings->has_legacy_view = false; // the stickers are about to be found afresh
    calibrator_tell(sequence->calibrator, "Setting the exposure and the focus of [%s]",
                    settings->name);
    if (!show_cube(sequence))
        return false;
    if (!set_exposure(sequence, camera, &metered))
        return false;
    if (!set_focus(sequence, camera, &metered.mask))
        return false;
    if (!settling_time(sequence, camera))
        return false;
    // This step moves slowly, so only the settling step may shorten a time that was measured.
    if (was_timed && earlier_ms > settings->settle_ms)
        settings->settle_ms = earlier_ms;
    const char *advice = advice_on(settings, &metered, sequence->calibrator->options->mains_hz);
    json_object_update_new(report, json_pack("{si sf sf sf so si ss*}", "exposure_ms",
                                             settings->exposure_ms, "gain", settings->gain / 100.0,
                                             "red_gain", settings->red_gain / 100.0, "blue_gain",
                                             settings->blue_gain / 100.0, "focus_dioptres",
                                             settings->focus_dioptres == RIG_AUTOMATIC
                                                 ? json_null()
                                                 : json_real(settings->focus_dioptres / 100.0),
                                             "settle_ms", settings->settle_ms, "advice", advice));
    return true;
}

// Each trial opens the cameras afresh with new settings, so it works on whatever locks they have.
#include "calibration/cameras/exposure.h"

#include "calibration/cameras/metering.h"
#include "calibration/cameras/settling.h"
#include "calibration/sequence/change_detector.h"

#include <math.h>

enum { METER_SIDE = 80, FOCUS_SIDE = 640, FOCUS_MOST = 14, TURNS_A_SHUFFLE = 2 };

static RigCamera *settings_of(const Parade *parade, int camera)
{
    return &parade->calibrator->fitted->rig.cameras.at[camera];
}

static bool picture_of(const Parade *parade, int camera, int side, Picture *picture)
{
    return watch_picture(parade->controller, camera,
                         clock_now_ns(parade->controller->parts.clock) + WATCH_STILL_MS * NS_PER_MS,
                         side, picture, NULL, NULL, parade->error);
}

static bool reopen(Parade *parade)
{
    return station_reopen_cameras(parade->calibrator->station, parade->controller, parade->error);
}

typedef struct {
    Parade *parade;
    int camera;
} Subject;

static bool apply_settings(void *subject)
{
    return reopen(((Subject *)subject)->parade);
}

static bool take_picture(void *context, Picture *picture)
{
    const Subject *subject = context;
    return picture_of(subject->parade, subject->camera, METER_SIDE, picture);
}

static bool shuffle(void *subject)
{
    return parade_shuffle(((Subject *)subject)->parade, TURNS_A_SHUFFLE);
}

static bool set_exposure(Parade *parade, int camera, Metered *metered)
{
    const Cameras *cameras = parade->calibrator->station->cameras;
    const CameraReport *report = cameras ? cameras_report(cameras, camera) : NULL;
    const Meter meter = {.apply = apply_settings,
                         .take_picture = take_picture,
                         .shuffle = shuffle,
                         .context = &(Subject){parade, camera},
                         .balance = report ? report->balance : BALANCE_GAINS,
                         .most_gain = report ? report->most_gain : INFINITY,
                         .mains_hz = parade->calibrator->mains_hz};
    return metering_run(&meter, settings_of(parade, camera), metered);
}

// The energy of its edges over its brightness, which flicker does not change.
static bool sharpness_at(Parade *parade, int camera, int dioptres, double *sharpness)
{
    Picture picture;
    settings_of(parade, camera)->focus_dioptres = dioptres;
    if (!reopen(parade) || !picture_of(parade, camera, FOCUS_SIDE, &picture))
        return false;
    double edges = 0;
    double light = 1;
    for (int y = 0; y < picture.height; y++)
        for (int i = 6; i < 3 * picture.width; i++) {
            const uint8_t *row = picture_at(&picture, 0, y);
            edges += (row[i] - row[i - 6]) * (row[i] - row[i - 6]);
            light += row[i] * row[i];
        }
    *sharpness = edges / light;
    picture_release(&picture);
    return true;
}

static bool set_focus(Parade *parade, int camera)
{
    int best = 0;
    double most = 0;
    double least = INFINITY;
    for (int step = 200; step >= 50; step /= 2) {
        const int middle = best;
        for (int at = step == 200 ? 0 : middle - step;
             at <= (step == 200 ? 100 * FOCUS_MOST : middle + step);
             at += step == 200 ? step : 2 * step) {
            double sharpness = 0;
            if (at >= 0 && !sharpness_at(parade, camera, at, &sharpness))
                return false;
            best = sharpness > most ? at : best;
            most = fmax(most, sharpness);
            least = at >= 0 ? fmin(least, sharpness) : least;
        }
    }
    // A lens that is fixed looks the same at all of them.
    settings_of(parade, camera)->focus_dioptres =
        most > 1.15 * least ? best
                            : parade->calibrator->fitted->nominal.cameras.at[camera].focus_dioptres;
    return reopen(parade);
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

bool exposure_calibrate(Parade *parade, int camera, json_t *report)
{
    RigCamera *settings = settings_of(parade, camera);
    Metered metered;
    settings->has_legacy_view = false; // the stickers are about to be found afresh
    calibrator_tell(parade->calibrator, "Setting the exposure and the focus of [%s]",
                    settings->name);
    if (!set_exposure(parade, camera, &metered) || !set_focus(parade, camera) ||
        !settling_time(parade, camera))
        return false;
    const char *advice = advice_on(settings, &metered, parade->calibrator->mains_hz);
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

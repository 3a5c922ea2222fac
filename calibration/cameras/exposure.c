// Each trial opens the cameras afresh with new settings, so it works on whatever locks they have.
#include "calibration/cameras/exposure.h"

#include "calibration/cameras/settling.h"
#include "calibration/cameras/watch.h"

#include <math.h>

enum { METER_SIDE = 80, FOCUS_SIDE = 640, METER_ROUNDS = 8, OTHER_STATES = 4 };
enum { TARGET_LEVEL = 205, EASY_GAIN = 4, MOST_GAIN = 16, FOCUS_MOST = 14 };

static RigCamera *settings_of(const Parade *parade, int camera)
{
    return &parade->calibrator->fitted->rig.cameras[camera];
}

static bool picture_of(const Parade *parade, int camera, int side, Picture *picture)
{
    return watch_picture(parade->robot, camera,
                         clock_now_ns(parade->robot->parts.clock) + WATCH_STILL_MS * NS_PER_MS,
                         side, picture, NULL, NULL, parade->error);
}

static bool reopen(Parade *parade)
{
    return station_reopen_cameras(parade->calibrator->station, parade->robot, parade->error);
}

// Raises `levels` to those of the brightest hundredth in each channel, which leaves out glints.
static bool meter(const Parade *parade, int camera, double levels[3])
{
    Picture picture;
    if (!picture_of(parade, camera, METER_SIDE, &picture))
        return false;
    for (int channel = 0; channel < 3; channel++) {
        int tally[256] = {0};
        for (int y = 0; y < picture.height; y++)
            for (int x = 0; x < picture.width; x++)
                tally[picture_at(&picture, x, y)[channel]]++;
        int level = 255;
        for (int above = tally[level]; level > 1 && 100 * above < picture.width * picture.height;)
            above += tally[--level];
        levels[channel] = fmax(levels[channel], level);
    }
    picture_release(&picture);
    return true;
}

static int hundredths(double value, double least, double most)
{
    return (int)lround(100 * fmax(least, fmin(most, value)));
}

// A whole number of the lamp's flickers, and the fewest that need no great gain. In a light too
// bright for even one, a short exposure is the lesser evil.
static void set_light(RigCamera *settings, int mains_hz, const double wanted[3])
{
    const double flicker_ms = 500.0 / mains_hz;
    const double light = wanted[1] * settings->exposure_ms * settings->gain / 100;
    int flickers = 1;
    while (light > EASY_GAIN * flickers * flicker_ms &&
           (double)lround((flickers + 1) * flicker_ms) * settings->fps <= 1000 && flickers < 3)
        flickers++;
    settings->exposure_ms =
        (int)fmax(1, fmin(fmin(floor(1000.0 / settings->fps), round(flickers * flicker_ms)),
                          light < 0.8 * flicker_ms ? floor(light) : INFINITY));
    settings->gain = hundredths(light / settings->exposure_ms, 1, MOST_GAIN);
    settings->red_gain = hundredths(settings->red_gain / 100.0 * wanted[0] / wanted[1], 0.1, 8);
    settings->blue_gain = hundredths(settings->blue_gain / 100.0 * wanted[2] / wanted[1], 0.1, 8);
}

// Sets `is_right` if nothing had to change.
static bool correct(Parade *parade, int camera, const double levels[3], bool *is_right)
{
    double wanted[3];
    *is_right = true;
    for (int channel = 0; channel < 3; channel++) {
        wanted[channel] = levels[channel] >= 254 ? 0.6 : TARGET_LEVEL / levels[channel];
        *is_right &= fabs(wanted[channel] - 1) < 0.08;
    }
    if (!*is_right)
        set_light(settings_of(parade, camera), parade->calibrator->mains_hz, wanted);
    return *is_right || reopen(parade);
}

static bool set_exposure(Parade *parade, int camera, double levels[3])
{
    RigCamera *settings = settings_of(parade, camera);
    settings->gain = settings->red_gain = settings->blue_gain = 100;
    settings->exposure_ms = (int)lround(500.0 / parade->calibrator->mains_hz);
    set_light(settings, parade->calibrator->mains_hz, (double[]){1, 1, 1});
    bool ok = reopen(parade);
    // One arrangement will do to get close. Several then make sure that white is among them.
    for (int states = 1; states <= OTHER_STATES; states += OTHER_STATES - 1) {
        bool is_right = false;
        for (int round = 0; ok && !is_right && round < METER_ROUNDS / states; round++) {
            levels[0] = levels[1] = levels[2] = 1;
            for (int i = 0; ok && i < states; i++)
                ok = (states == 1 || parade_shuffle(parade, 2)) && meter(parade, camera, levels);
            ok = ok && correct(parade, camera, levels, &is_right);
        }
    }
    return ok;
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
                            : parade->calibrator->fitted->drawn.cameras[camera].focus_dioptres;
    return reopen(parade);
}

bool exposure_calibrate(Parade *parade, int camera, json_t *report)
{
    const RigCamera *settings = settings_of(parade, camera);
    double levels[3] = {0};
    calibrator_tell(parade->calibrator, "Setting the exposure and the focus of [%s]",
                    settings->name);
    if (!set_exposure(parade, camera, levels) || !set_focus(parade, camera) ||
        !settling_time(parade, camera))
        return false;
    const int mains_hz = parade->calibrator->mains_hz;
    const char *advice = levels[1] < TARGET_LEVEL / 2.0 ? "the picture stays dark: add light"
                         : levels[1] >= 254 ? "the picture stays too bright: dim the light"
                         : settings->exposure_ms < lround(500.0 / mains_hz)
                             ? "the exposure is shorter than the mains' flicker: use a lamp on "
                               "direct current, or dim the light or lower fps"
                         : settings->gain > 100 * 2 * EASY_GAIN
                             ? "the gain is high, so pictures are noisy: add light"
                             : NULL;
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

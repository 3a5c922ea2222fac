// The colour step: reads the cube once, then shows each place every colour.
#include "calibration/sequence/sequence.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/colours/samples.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "controller/history/record.h"
#include "controller/look.h"

enum { STATES = 30, TURNS_A_STATE = 3, WHOLE_SIDE = 1 << 20 };

// In times the noise. At the first, a reading is on the wrong side about once in a thousand.
static const double POOR_SEPARATION = 6;
static const double GOOD_SEPARATION = 10;

static bool read_cube(Parade *parade)
{
    Controller *controller = parade->controller;
    ScanPlan tour;
    Scan scan;
    const bool ok = scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras, &controller->stance,
                              &tour, parade->error) &&
                    look_at_cube(controller, &tour, NULL, &scan, parade->error) == LOOK_SURE;
    scan_plan_release(&tour);
    if (ok)
        parade->cube = scan.cube;
    return ok || FAIL_IN(parade->error, "cannot read the cube to learn from");
}

static bool take_samples(Parade *parade, Samples *samples)
{
    const CalibratedRig *fitted = parade->calibrator->fitted;
    const Rig *rig = &fitted->rig;
    const Cube cube = parade_cube(parade);
    for (int camera = 0; camera < rig->cameras.count; camera++, samples->pictures++) {
        Picture picture;
        if (!watch_picture(parade->controller, camera, parade_still_ns(parade, camera), WHOLE_SIDE,
                           &picture, NULL, NULL, parade->error))
            return false;
        for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++) {
            if (mechanism_hides(&rig->kinematics, &rig->cameras.at[camera],
                                &parade->controller->stance.pose, sticker))
                continue;
            Sample *sample = &samples->items[samples->count++];
            *sample = (Sample){
                (uint8_t)camera, (uint8_t)sticker, cube.colour[sticker], samples->pictures, {0}};
            vision_calibration_sample(&fitted->optics.cameras[camera], rig->kinematics.size, sticker, &picture,
                          1, sample->rgb);
        }
        picture_release(&picture);
    }
    return true;
}

static const char *advice_on(const Closest *closest)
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

static bool learn(Parade *parade, Samples *samples, json_t *report)
{
    const Calibrator *calibrator = parade->calibrator;
    CalibratedRig *fitted = calibrator->fitted;
    const int size = fitted->rig.kinematics.size;
    fitted->optics.has_colours = false;
    calibrator_tell(calibrator, "Reading the cube, and then turning it to learn its colours");
    const Pose grips[] = {parade_open_grip(parade, 0), parade_open_grip(parade, 1)};
    bool ok = read_cube(parade);
    for (int i = 0; ok && i < 2 * STATES; i++)
        ok = (i % 2 || parade_shuffle(parade, TURNS_A_STATE)) &&
             parade_grip(parade, &grips[i % 2]) && take_samples(parade, samples);
    if (!ok || !parade_end(parade))
        return false;
    samples_learn(samples, &fitted->rig.cameras, &fitted->optics);
    const Closest closest = samples_closest(samples, &fitted->rig.cameras, &fitted->optics);
    const char *path = calibrator->plot_path;
    json_object_update_new(
        report,
        json_pack("{s[ss] ss ss sf sf ss ss* so*}", "closest",
                  samples_colour_name(closest.colours[0]), samples_colour_name(closest.colours[1]),
                  "camera", fitted->rig.cameras.at[closest.camera].name, "sticker",
                  sticker_name(size, closest.sticker).text, "separation", closest.separation,
                  "noise", fitted->optics.noise, "verdict",
                  closest.separation >= GOOD_SEPARATION   ? "good"
                  : closest.separation >= POOR_SEPARATION ? "fair"
                                                          : "poor",
                  "advice", advice_on(&closest), "plot", path ? record_text(path) : NULL));
    return !path || samples_plot(samples, &fitted->optics, &closest, path, parade->error);
}

bool calibrate_colours(const Calibrator *calibrator, json_t *report, Error *error)
{
    Station *station = calibrator->station;
    const Rig *rig = station->rig;
    for (int i = 0; i < rig->cameras.count; i++)
        if (!rig->cameras.at[i].is_located)
            return FAIL(
                error, ERROR_FAILED,
                "the stickers of [%s] have not been found yet; run fourfold calibrate camera",
                rig->cameras.at[i].name);
    Samples samples = {.items = memory_new((size_t)2 * STATES * RIG_CAMERAS_MAX * STICKERS_MAX,
                                           sizeof(Sample), error)};
    Parade parade = {0};
    const bool ok =
        samples.items && latch_check_ready(&station->latch, error) &&
        station_connect_cameras(station, error) && station_begin(station, error) &&
        station_end(station,
                    parade_begin(&parade, calibrator, error) && learn(&parade, &samples, report),
                    error);
    controller_free(parade.controller);
    free(samples.items);
    return ok;
}

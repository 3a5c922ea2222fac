// Finds the closest colours, and judges the light by them.
#include "calibration/colours/separation.h"

#include "common/puzzle/legality.h"

// In times the noise. At the first, a reading is on the wrong side about once in a thousand.
static const double POOR_SEPARATION = 6;
static const double GOOD_SEPARATION = 10;

const char *separation_colour_name(int colour)
{
    static const char *const names[] = {"white", "red", "green", "yellow", "orange", "blue"};
    return names[colour];
}

static void try_place(const View *view, int camera, int place, ClosestColours *closest)
{
    for (int one = 0; one < COLOUR_COUNT; one++)
        for (int other = one + 1; other < COLOUR_COUNT; other++) {
            const double separation = view_separation(view, place, one, other);
            if (separation < closest->separation)
                *closest = (ClosestColours){{one, other}, camera, place, separation};
        }
}

ClosestColours separation_closest(const CalibratedRig *calibrated)
{
    ClosestColours closest = {.separation = INFINITY};
    for (int camera = 0; camera < calibrated->rig.cameras.count; camera++) {
        const View *view = &calibrated->vision_calibration.cameras[camera].view;
        for (int place = 0; place < sticker_count(view->size); place++)
            if (view_sees(view, place))
                try_place(view, camera, place, &closest);
    }
    return closest;
}

static const char *grade_of(double separation)
{
    if (separation >= GOOD_SEPARATION)
        return "good";
    return separation >= POOR_SEPARATION ? "fair" : "poor";
}

static const char *advice_on(const View *view)
{
    int count = 0;
    int clipped = 0;
    double brightest = 0;
    for (int i = 0; i < sticker_count(view->size) * COLOUR_COUNT; i++) {
        if (!view_sees(view, i / COLOUR_COUNT))
            continue;
        float rgb[3];
        view_colour(view, i / COLOUR_COUNT, i % COLOUR_COUNT, rgb);
        const double level = fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
        count++;
        clipped += level > 250;
        brightest = fmax(brightest, level);
    }
    if (clipped > 0.2 * count)
        return "many readings clip: dim the light or move it so that it does not glare, and "
               "calibrate the camera again";
    if (brightest < 140)
        return "the cube is dark in the pictures: add light, or hide anything bright behind it, "
               "and "
               "calibrate the camera again";
    return "use a steady white light, shut out daylight, and light that place evenly; or use a "
           "cube on which those two colours differ more";
}

void separation_report(const CalibratedRig *calibrated, json_t *report)
{
    const ClosestColours closest = separation_closest(calibrated);
    const View *view = &calibrated->vision_calibration.cameras[closest.camera].view;
    const double noise = (view_noise(view, closest.place, closest.colours[0]) +
                          view_noise(view, closest.place, closest.colours[1])) /
                         2;
    json_object_update_new(
        report,
        json_pack("{s[ss] ss ss sf sf ss ss*}", "closest",
                  separation_colour_name(closest.colours[0]),
                  separation_colour_name(closest.colours[1]), "camera",
                  calibrated->rig.cameras.at[closest.camera].name, "sticker",
                  sticker_name(view->size, closest.place).text, "separation", closest.separation,
                  "noise", noise, "verdict", grade_of(closest.separation), "advice",
                  closest.separation < GOOD_SEPARATION ? advice_on(view) : NULL));
}

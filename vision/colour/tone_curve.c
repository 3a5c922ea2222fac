// Tabulates the camera's tone curve.
#include "vision/colour/tone_curve.h"

#include <math.h>

static const double KNEE = 12; // how abruptly a channel flattens out
// A level or two is all that tells clipped colours apart. The scale is STRETCH steeper at white,
// and STRETCH_KNEE is how abruptly it gets so.
static const double STRETCH = 4;
static const double STRETCH_KNEE = 24;

double tone_curve_scale(const ToneCurve *curve, double level)
{
    return log(level + curve->floor) +
           STRETCH / STRETCH_KNEE * pow(level / CURVE_WHITE, STRETCH_KNEE);
}

double tone_curve_stretch(const ToneCurve *curve, double level)
{
    return 1 + STRETCH * pow(level / CURVE_WHITE, STRETCH_KNEE - 1) * (level + curve->floor) /
                   CURVE_WHITE;
}

void tone_curve_init(ToneCurve *curve, double brightest_level)
{
    curve->floor = fmax(1, brightest_level / 10);
    for (int step = 0; step <= CURVE_STEPS; step++) {
        const double light = exp((double)step / CURVE_STEPS_PER_UNIT);
        curve->level[step] = light * pow(1 + pow(light / CURVE_WHITE, KNEE), -1 / KNEE);
        curve->scaled[step] = tone_curve_scale(curve, curve->level[step]);
    }
}

// The result stays clear of the curve's two flat ends, from which a fit could not get away.
double tone_curve_light_of(const ToneCurve *curve, double scaled)
{
    int step = CURVE_STEPS_PER_UNIT;
    while (curve->scaled[step] < scaled && curve->level[step] < CURVE_WHITE - 3)
        step++;
    return (double)step / CURVE_STEPS_PER_UNIT;
}

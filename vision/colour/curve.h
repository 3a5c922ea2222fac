// How a camera shows light. Readings are compared on a scale that is logarithmic, but for a floor
// that keeps noise in the dark small, and a stretch where the channels flatten out towards white.
#pragma once

enum { CURVE_STEPS_PER_UNIT = 32, CURVE_STEPS = 9 * CURVE_STEPS_PER_UNIT };

static const double CURVE_WHITE = 255.5; // where the channels clip

typedef struct {
    double floor;
    // By the logarithm of the light, which is 0 for one level.
    double scaled[CURVE_STEPS + 1];
    double level[CURVE_STEPS + 1];
} Curve;

void curve_init(Curve *curve, double brightest_level);
double curve_scale(const Curve *curve, double level);
// How many times steeper than a logarithm the scale is there.
double curve_stretch(const Curve *curve, double level);
// The logarithm of the light that gives about this value on the scale.
double curve_light_of(const Curve *curve, double scaled);

// Reads one of the curve's tables, and its slope.
static inline double curve_at(const double *table, double light, double *slope)
{
    const double steps = light * CURVE_STEPS_PER_UNIT;
    const double place = steps > CURVE_STEPS - 1 ? CURVE_STEPS - 1 : steps > 0 ? steps : 0;
    const int step = (int)place;
    const double rise = table[step + 1] - table[step];
    *slope = rise * CURVE_STEPS_PER_UNIT;
    return table[step] + (place - step) * rise;
}

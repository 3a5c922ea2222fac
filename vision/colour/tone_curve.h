// The camera's tone curve, from light to pixel levels, and the scale on which readings are
// compared.
//
// The scale is logarithmic, with two changes. A floor keeps noise in the dark small, and a stretch
// separates the levels where a channel flattens out towards white.
#pragma once

enum { CURVE_STEPS_PER_UNIT = 32, CURVE_STEPS = 9 * CURVE_STEPS_PER_UNIT };

static const double CURVE_WHITE = 255.5; // where the channels clip

typedef struct {
    double floor;
    // Tables indexed by the logarithm of the light, which is 0 for a level of 1.
    double scaled[CURVE_STEPS + 1];
    double level[CURVE_STEPS + 1];
} ToneCurve;

// Fills the tables. The floor follows the brightest level among the readings.
void tone_curve_init(ToneCurve *curve, double brightest_level);
// Returns a pixel level's value on the scale.
double tone_curve_scale(const ToneCurve *curve, double level);
// Returns how many times steeper than a logarithm the scale is at a pixel level.
double tone_curve_stretch(const ToneCurve *curve, double level);
// Returns the logarithm of the light that gives about this value on the scale.
double tone_curve_light_of(const ToneCurve *curve, double scaled);

// Returns the value of one of the curve's tables at a logarithm of light, and sets `slope` to its
// derivative.
static inline double tone_curve_at(const double *table, double light, double *slope)
{
    const double steps = light * CURVE_STEPS_PER_UNIT;
    const double place = steps > CURVE_STEPS - 1 ? CURVE_STEPS - 1 : steps > 0 ? steps : 0;
    const int step = (int)place;
    const double rise = table[step + 1] - table[step];
    *slope = rise * CURVE_STEPS_PER_UNIT;
    return table[step] + (place - step) * rise;
}

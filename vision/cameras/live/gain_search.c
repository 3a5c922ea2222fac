// Searches for a gain by the method of false position. A USB camera's gain has no unit, so both
// limits are tried, and then values interpolated between them.
#include "vision/cameras/live/gain_search.h"

#include "vision/cameras/live/lock_checks.h"

#include <math.h>

enum { STEPS = 3 };

static const double GAMMA = 2.2; // near enough to any camera's tone curve
static const double NEAR = 1.15, FAR = 1.3; // as ratios of light

typedef struct {
    double gain;
    double share; // of the light that is wanted
} GainTrial;

static bool is_within(const GainTrial *trial, double ratio)
{
    return trial->share < ratio && trial->share > 1 / ratio;
}

static bool measure(Stream *stream, double wanted_level, GainTrial *trial, Error *error)
{
    double level = 0;
    if (!stream_next_level(stream, &level, error))
        return false;
    trial->share = pow(fmax(level, 1) / fmax(wanted_level, 1), GAMMA);
    return true;
}

static bool try_gain(Stream *stream, double wanted_level, GainTrial *trial, Error *error)
{
    return stream_apply(stream, &(Controls){1, {{"AnalogueGain", 1, {trial->gain}}}}, error) &&
           measure(stream, wanted_level, trial, error);
}

static bool end_at_limit(const GainTrial *limit, CameraReport *report)
{
    if (!is_within(limit, FAR))
        lock_checks_note_clamped_gain(report, limit->gain, limit->share);
    return true;
}

bool gain_search_run(const Sensor *sensor, Stream *stream, double level, CameraReport *report,
                     Error *error)
{
    GainTrial low = {0};
    GainTrial high = {0};
    sensor_offers_control(sensor, "AnalogueGain", &low.gain, &high.gain);
    if (!(low.gain < high.gain)) {
        GainTrial fixed = {.gain = 1};
        return measure(stream, level, &fixed, error) && end_at_limit(&fixed, report);
    }
    if (!try_gain(stream, level, &low, error))
        return false;
    if (low.share > 1 / NEAR)
        return end_at_limit(&low, report);
    if (!try_gain(stream, level, &high, error))
        return false;
    if (high.share < NEAR)
        return end_at_limit(&high, report);
    for (int step = 0; step < STEPS; step++) {
        GainTrial between = {.gain = low.gain + (high.gain - low.gain) * (1 - low.share) /
                                                    (high.share - low.share)};
        if (!try_gain(stream, level, &between, error))
            return false;
        if (is_within(&between, NEAR))
            break;
        *(between.share < 1 ? &low : &high) = between;
    }
    return true;
}

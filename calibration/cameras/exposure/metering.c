// Metering: finds a camera's exposure and gains.
//
// Only the cube is metered, since its background may be far brighter or darker.
//
// A feedback loop on each channel's amplification: the product of the exposure, the gain and that
// channel's colour gain. All amplifications here are logarithms.
//
// How a level follows its amplification is not known. A tone curve flattens it to a third near
// white, and a colour matrix steepens it severalfold and lowers the other channels. So each channel
// has a step size of its own, which shrinks after an overshoot and grows after a step too short.
#include "calibration/cameras/exposure/metering.h"

#include <math.h>

enum { RED, GREEN, BLUE, CHANNELS };
enum { ARRANGEMENTS = 9, BOLD_ROUNDS = 6, ROUNDS_MAX = 30, FLICKERS_MAX = 3, MOST_GAIN = 16 };
enum { MASK_ARRANGEMENTS = 6, MASK_TRIES = 3 };
enum { DARKEST_LEVEL = 8, CLIPPED_LEVEL = 253 };

static const double TOP_SHARE_OF_CUBE = 0.04, TOP_SHARE_OF_PICTURE = 0.01;
static const double TOLERANCE = 0.06;
static const double CLIPPED_ERROR = -0.35; // stands for one that cannot be seen
static const double STEP_MAX = 1;
// A step over its error. The first is about what a tone curve calls for.
static const double FIRST_RATE = 2, RATE_MIN = 0.15, RATE_MAX = 4;
static const double COLOUR_GAIN_MIN = 0.25, COLOUR_GAIN_MAX = 8;
// Beyond this ratio of red to blue gain, no USB camera has a colour temperature.
static const double TEMPERATURE_RATIO_MAX = 4;
// An exposure may be this much too long, for the sake of lasting whole flickers.
static const double FLICKER_EXCESS = 1.1;

typedef struct {
    double of[CHANNELS];
} Channels;

static double clamp(double value, double least, double most)
{
    return fmax(least, fmin(most, value));
}

static int hundredths(double value)
{
    return (int)lround(100 * value);
}

// Returns the level that a few of the mask's pixels reach in a channel, which leaves out glints.
static int top_level(const Picture *picture, const CubeMask *mask, int channel)
{
    int histogram[256] = {0};
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            histogram[picture_at(picture, x, y)[channel]] += !mask->count || mask->has[y][x];
    const double few = mask->count ? TOP_SHARE_OF_CUBE * mask->count
                                   : TOP_SHARE_OF_PICTURE * picture->width * picture->height;
    int level = 255;
    for (int above = histogram[level]; level > 1 && above < few;)
        above += histogram[--level];
    return level;
}

static bool measure(const Meter *meter, const CubeMask *mask, Channels *levels)
{
    Picture picture;
    if (!meter->take_picture(meter->context, &picture))
        return false;
    for (int channel = 0; channel < CHANNELS; channel++)
        levels->of[channel] = top_level(&picture, mask, channel);
    picture_release(&picture);
    return true;
}

// A Raspberry Pi never lets a channel's gain fall under 1, and raises all three to avoid that.
static double boost_of(const Meter *meter, const RigCamera *settings)
{
    const double least = fmin(1, fmin(settings->red_gain, settings->blue_gain) / 100.0);
    return meter->balance == BALANCE_GAINS ? 1 / least : 1;
}

static Channels amplification_of(const Meter *meter, const RigCamera *settings)
{
    const double green =
        log(settings->exposure_ms * settings->gain / 100.0 * boost_of(meter, settings));
    return (Channels){
        {green + log(settings->red_gain / 100.0), green, green + log(settings->blue_gain / 100.0)}};
}

// `light` is the exposure in milliseconds times the gain. The exposure is a whole number of the
// lamp's flickers, and the fewest that need no great gain. In a light too bright for even one, a
// short exposure is the lesser evil.
static void set_light(const Meter *meter, double light, RigCamera *settings)
{
    const double flicker_ms = 500.0 / meter->mains_hz;
    const double most_gain = fmin(MOST_GAIN, meter->most_gain);
    const double allowed_ms = FLICKER_EXCESS * light;
    int flickers = 1;
    for (; flickers < FLICKERS_MAX; flickers++) {
        const double longer_ms = round((flickers + 1) * flicker_ms);
        if (light <= fmin(METERING_EASY_GAIN, most_gain) * flickers * flicker_ms ||
            longer_ms > allowed_ms || longer_ms * settings->fps > 1000)
            break;
    }
    const double whole_ms = round(flickers * flicker_ms);
    settings->exposure_ms =
        (int)clamp(whole_ms <= allowed_ms ? whole_ms : light, 1, floor(1000.0 / settings->fps));
    settings->gain = hundredths(clamp(light / settings->exposure_ms, 1, most_gain));
}

// The settings that come nearest to `wanted` and, as far as can be, exceed it in no channel.
static RigCamera settings_for(const Meter *meter, RigCamera settings, Channels wanted)
{
    double red = 1;
    double blue = 1;
    if (meter->balance == BALANCE_GAINS) {
        red = clamp(exp(wanted.of[RED] - wanted.of[GREEN]), COLOUR_GAIN_MIN, COLOUR_GAIN_MAX);
        blue = clamp(exp(wanted.of[BLUE] - wanted.of[GREEN]), COLOUR_GAIN_MIN, COLOUR_GAIN_MAX);
    } else if (meter->balance == BALANCE_TEMPERATURE) {
        red = sqrt(clamp(exp(wanted.of[RED] - wanted.of[BLUE]), 1 / TEMPERATURE_RATIO_MAX,
                         TEMPERATURE_RATIO_MAX));
        blue = 1 / red;
    }
    settings.red_gain = hundredths(red);
    settings.blue_gain = hundredths(blue);
    const double green =
        fmin(exp(wanted.of[GREEN]), fmin(exp(wanted.of[RED]) / red, exp(wanted.of[BLUE]) / blue));
    set_light(meter, green / boost_of(meter, &settings), &settings);
    return settings;
}

static RigCamera stepped(const Meter *meter, const RigCamera *settings, Channels step,
                         Channels ceiling)
{
    Channels wanted = amplification_of(meter, settings);
    for (int channel = 0; channel < CHANNELS; channel++)
        wanted.of[channel] = fmin(
            ceiling.of[channel], wanted.of[channel] + clamp(step.of[channel], -STEP_MAX, STEP_MAX));
    return settings_for(meter, *settings, wanted);
}

// Whether a step makes no change worth making, or none that the camera can make.
static bool is_settled(const Meter *meter, const RigCamera *settings, Channels step,
                       Channels ceiling)
{
    const RigCamera next = stepped(meter, settings, step, ceiling);
    const Channels before = amplification_of(meter, settings);
    const Channels after = amplification_of(meter, &next);
    bool is_near = true;
    for (int channel = 0; channel < CHANNELS; channel++)
        is_near &= fabs(after.of[channel] - before.of[channel]) < TOLERANCE;
    return is_near;
}

static double error_of(double level)
{
    return level >= CLIPPED_LEVEL ? CLIPPED_ERROR
                                  : log(METERING_TARGET / fmax(DARKEST_LEVEL, level));
}

static double adapted_rate(double rate, double error, double last_error)
{
    if (error * last_error < 0)
        return fmax(RATE_MIN, rate / 2);
    const bool was_too_short = fabs(error) > fabs(last_error) / 2 && fabs(last_error) > TOLERANCE;
    return was_too_short ? 1.4 * rate : rate;
}

// A channel that the camera had to leave under the target may still rise by that much.
static void lower_ceiling(Channels amplification, Channels errors, Channels *ceiling)
{
    for (int channel = 0; channel < CHANNELS; channel++)
        ceiling->of[channel] =
            fmin(ceiling->of[channel], amplification.of[channel] + fmax(0, errors.of[channel]));
}

// Brings one arrangement's levels to the target, with no amplification above the ceiling. It then
// lowers the ceiling to what this arrangement bears.
static bool settle(const Meter *meter, RigCamera *settings, Channels *ceiling, Metered *metered)
{
    Channels rates = {{FIRST_RATE, FIRST_RATE, FIRST_RATE}};
    Channels errors = {0};
    for (int round = 0;; round++) {
        Channels levels;
        Channels step;
        Channels need; // the step, but not made small by caution nor large by noise
        // Channels that pull against each other would swing for ever with large steps.
        const double most_rate = RATE_MAX * BOLD_ROUNDS / fmax(BOLD_ROUNDS, round);
        if (!measure(meter, &metered->mask, &levels))
            return false;
        for (int channel = 0; channel < CHANNELS; channel++) {
            const double error = error_of(levels.of[channel]);
            const double rate =
                fmin(most_rate, adapted_rate(rates.of[channel], error, errors.of[channel]));
            rates.of[channel] = rate;
            errors.of[channel] = error;
            step.of[channel] = rate * error;
            need.of[channel] = error > TOLERANCE ? fmax(1, rate) * error : error;
        }
        const bool is_done = is_settled(meter, settings, need, *ceiling);
        if (is_done || round == ROUNDS_MAX) {
            const double level = fmax(levels.of[GREEN], fmax(levels.of[RED], levels.of[BLUE]));
            // What was found before a change no longer holds.
            metered->level = round > 0 ? level : fmax(metered->level, level);
            metered->is_settled = is_done && (round > 0 || metered->is_settled);
            lower_ceiling(amplification_of(meter, settings), errors, ceiling);
            return true;
        }
        *settings = stepped(meter, settings, step, *ceiling);
        if (!meter->apply(meter->context))
            return false;
    }
}

// Looks for the cube in a few arrangements. If it is not found, the mask has the dark pixels.
static bool look_for_cube(const Meter *meter, CubeMask *mask, bool *is_found)
{
    Picture pictures[MASK_ARRANGEMENTS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < MASK_ARRANGEMENTS; i++) {
        ok = i == 0 || meter->shuffle(meter->context);
        if (ok)
            ok = meter->take_picture(meter->context, &pictures[i]);
    }
    if (ok)
        cube_mask_find(pictures, MASK_ARRANGEMENTS, mask);
    *is_found = ok && mask->count;
    if (ok && !*is_found)
        cube_mask_find_dark(&pictures[0], mask);
    for (int i = 0; i < MASK_ARRANGEMENTS; i++)
        picture_release(&pictures[i]);
    return ok;
}

// The first try is exposed for the whole picture. A bright background then leaves the cube too dark
// to be found, so each further try is exposed for what was dark in the last.
static bool find_cube(const Meter *meter, RigCamera *settings, Metered *metered)
{
    bool is_found = false;
    for (int tries = 0; !is_found && tries < MASK_TRIES; tries++) {
        if (!settle(meter, settings, &(Channels){{INFINITY, INFINITY, INFINITY}}, metered))
            return false;
        if (!look_for_cube(meter, &metered->mask, &is_found))
            return false;
    }
    if (!is_found)
        metered->mask = (CubeMask){0};
    return true;
}

// An arrangement may lack white, and so ask for too much in some channel. Later arrangements
// therefore stay under a ceiling that the earlier ones set.
bool metering_run(const Meter *meter, RigCamera *settings, Metered *metered)
{
    *metered = (Metered){0};
    settings->red_gain = settings->blue_gain = 100;
    set_light(meter, 500.0 / meter->mains_hz, settings);
    if (!meter->apply(meter->context))
        return false;
    if (!find_cube(meter, settings, metered))
        return false;
    metered->level = 0;
    metered->is_settled = true;
    Channels ceiling = {{INFINITY, INFINITY, INFINITY}};
    for (int i = 0; i < ARRANGEMENTS; i++) {
        if (i > 0 && !meter->shuffle(meter->context))
            return false;
        if (!settle(meter, settings, &ceiling, metered))
            return false;
    }
    return true;
}

// Chooses libcamera's controls. Those of all versions are given, and a camera takes what it has.
#include "vision/cameras/live/locks.h"

#include <math.h>

// libcamera's values.
enum { MODE_MANUAL = 1, FOCUS_MANUAL = 0, FOCUS_CONTINUOUS = 2, FOCUS_STATE_SCANNING = 1 };

// A Raspberry Pi takes a colour gain of 0 as a request for automatic white balance.
enum { LEAST_COLOUR_GAIN = 10 };

static void add(Controls *controls, const char *name, double value)
{
    if (isfinite(value))
        controls->items[controls->count++] = (Control){name, 1, {value}};
}

static void add_pair(Controls *controls, const char *name, double first, double second)
{
    if (isfinite(first) && isfinite(second))
        controls->items[controls->count++] = (Control){name, 2, {first, second}};
}

static double set_or(int hundredths, double chosen)
{
    return hundredths == RIG_AUTOMATIC ? chosen : hundredths / 100.0;
}

static double colour_gain(int hundredths, double chosen)
{
    const bool is_too_low = hundredths != RIG_AUTOMATIC && hundredths < LEAST_COLOUR_GAIN;
    return set_or(is_too_low ? LEAST_COLOUR_GAIN : hundredths, chosen);
}

Controls locks_opening(const RigCamera *settings)
{
    Controls controls = {0};
    const double period_us = round(1e6 / settings->fps);
    add_pair(&controls, "FrameDurationLimits", period_us, period_us);
    // A USB camera remembers that it was locked the last time.
    add(&controls, "AeEnable", true);
    add(&controls, "AwbEnable", true);
    if (settings->focus_dioptres == RIG_AUTOMATIC)
        add(&controls, "AfMode", FOCUS_CONTINUOUS);
    return controls;
}

Controls locks_manual(void)
{
    Controls controls = {0};
    add(&controls, "AeEnable", false);
    add(&controls, "ExposureTimeMode", MODE_MANUAL);
    add(&controls, "AnalogueGainMode", MODE_MANUAL);
    add(&controls, "AwbEnable", false);
    add(&controls, "AfMode", FOCUS_MANUAL);
    return controls;
}

Controls locks_final(const RigCamera *settings, const FrameMetadata *chosen)
{
    Controls controls = locks_manual();
    const double exposure_us = 1000.0 * settings->exposure_ms;
    add(&controls, "ExposureTime", exposure_us);
    // The brightness that the camera chose, at the rig's exposure.
    add(&controls, "AnalogueGain",
        set_or(settings->gain, chosen->gain * chosen->exposure_us / exposure_us));
    add_pair(&controls, "ColourGains", colour_gain(settings->red_gain, chosen->red_gain),
             colour_gain(settings->blue_gain, chosen->blue_gain));
    add(&controls, "LensPosition", set_or(settings->focus_dioptres, chosen->focus_dioptres));
    return controls;
}

bool locks_focus_is_moving(const FrameMetadata *metadata)
{
    return metadata->focus_state == FOCUS_STATE_SCANNING;
}

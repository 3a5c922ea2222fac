// Checks that each lock took effect. libcamera gives no error when it drops a control that a camera
// lacks, or clamps a value.
#include "vision/cameras/live/lock_checks.h"

#include <math.h>
#include <string.h>

static const double TOLERANCE = 0.1; // a sensor sets its gain and its exposure in steps
static const double TOLERANCE_DIOPTRES = 0.3;
static const char STEADY_LIGHT[] = "keep the light steady, or use a camera that has this control";

typedef struct {
    bool is_offered;
    double wanted, got; // NAN if nothing was asked for
} ControlOutcome;

// Where the camera does not report a value, it is taken to have what its limits allow.
static ControlOutcome outcome_of(const Sensor *sensor, const Controls *wanted, const char *name,
                                 int index, double reported)
{
    double least = NAN;
    double most = NAN;
    ControlOutcome outcome = {sensor_offers_control(sensor, name, &least, &most), NAN, NAN};
    for (int i = 0; i < wanted->count; i++)
        if (strcmp(wanted->items[i].name, name) == 0) {
            outcome.wanted = wanted->items[i].values[index];
            outcome.got = isfinite(reported) ? reported : fmin(fmax(outcome.wanted, least), most);
        }
    return outcome;
}

static bool differs(double got, double wanted)
{
    return fabs(got - wanted) > TOLERANCE * wanted;
}

static void check_frame_rate(const RigCamera *settings, double period_us, CameraReport *report)
{
    if (!(period_us > 0))
        report_missed(report, "close other programs that use the camera, or use another camera",
                      "cannot lock its frame rate");
    else if (differs(1e6 / period_us, settings->fps))
        report_missed(report, "set fps to that; a USB camera may be faster with format = mjpeg",
                      "runs at %.1f frames a second, and not at the %d of fps", 1e6 / period_us,
                      settings->fps);
}

static void check_exposure(ControlOutcome exposure, CameraReport *report)
{
    if (!exposure.is_offered)
        report_missed(report, STEADY_LIGHT, "has no control for its exposure");
    else if (differs(exposure.got, exposure.wanted))
        report_missed(report, "set exposure_ms to what the camera can do",
                      "has an exposure of %.1f ms, and not the %.0f of exposure_ms",
                      exposure.got / 1000, exposure.wanted / 1000);
}

void lock_checks_note_clamped_gain(CameraReport *report, double gain, double share)
{
    report->clamped_gain = report_missed(
        report,
        share < 1 ? "add light, or raise exposure_ms" : "dim the light, or lower exposure_ms",
        "has its automatic gain at the limit of %.1f, so the picture is %.0f%% as bright as the "
        "camera chose",
        gain, 100 * share);
}

static void check_gain(const RigCamera *settings, ControlOutcome gain, CameraReport *report)
{
    if (!gain.is_offered)
        report_missed(report, STEADY_LIGHT, "has no control for its gain");
    else if (differs(gain.got, gain.wanted) && settings->gain == RIG_AUTOMATIC)
        lock_checks_note_clamped_gain(report, gain.got, gain.got / gain.wanted);
    else if (differs(gain.got, gain.wanted))
        report_missed(report, "set gain to that, and make up for it with the light or exposure_ms",
                      "has a gain of %.1f, and not the %.1f that was asked for", gain.got,
                      gain.wanted);
}

static void check_balance(ControlOutcome red, ControlOutcome blue, CameraReport *report)
{
    report->balance = red.is_offered ? BALANCE_GAINS : BALANCE_NONE;
    if (!red.is_offered)
        report_missed(report, STEADY_LIGHT, "has no control for its white balance");
    else if (differs(red.got, red.wanted) || differs(blue.got, blue.wanted))
        report_missed(report, "run fourfold calibrate camera",
                      "has colour gains of %.2f and %.2f, and not the %.2f and %.2f asked for",
                      red.got, blue.got, red.wanted, blue.wanted);
}

// A lens without a motor needs no lock.
static void check_focus(const RigCamera *settings, ControlOutcome focus, CameraReport *report)
{
    if (!focus.is_offered && settings->focus_dioptres != RIG_AUTOMATIC)
        report_missed(report, "take focus_dioptres out of the rig file, and focus the lens by hand",
                      "has no control for its focus");
    else if (focus.is_offered && fabs(focus.got - focus.wanted) > TOLERANCE_DIOPTRES)
        report_missed(report, "move the camera further from the cube",
                      "is focused at %.1f dioptres, and not at the %.1f asked for", focus.got,
                      focus.wanted);
}

void lock_checks_run(const Sensor *sensor, bool is_usb, const RigCamera *settings,
                     const Controls *wanted, const FrameMetadata *locked, CameraReport *report)
{
    double most_gain = NAN;
    sensor_offers_control(sensor, "AnalogueGain", &(double){0}, &most_gain);
    report->most_gain = fmax(1, most_gain);
    check_frame_rate(settings, locked->period_us, report);
    check_exposure(outcome_of(sensor, wanted, "ExposureTime", 0, locked->exposure_us), report);
    check_gain(settings, outcome_of(sensor, wanted, "AnalogueGain", 0, locked->gain), report);
    if (is_usb)
        return;
    check_balance(outcome_of(sensor, wanted, "ColourGains", 0, locked->red_gain),
                  outcome_of(sensor, wanted, "ColourGains", 1, locked->blue_gain), report);
    check_focus(settings, outcome_of(sensor, wanted, "LensPosition", 0, locked->focus_dioptres),
                report);
}

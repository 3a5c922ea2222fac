// Chooses the frame format and the sensor mode. Left alone, libcamera picks the mode that is
// nearest to the frame's size. For small frames that mode often reads out only the middle of the
// sensor, so each mode is tried here.
#include "vision/cameras/live/modes.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

// Views whose widths are this close differ only by rounding.
static const double SAME_VIEW = 0.005;

typedef struct {
    SensorMode mode;
    Region view;
    double fps; // the highest that it reaches, but no more than the rig's
} ModeCandidate;

// The best first: fewest bytes to move, but nothing lost to compression.
static const struct {
    const char *name;
    FrameFormat format;
} FORMATS[] = {{"nv12", FRAME_NV12},  {"yuyv", FRAME_YUYV},  {"rgb", FRAME_RGB24},
               {"rgb", FRAME_BGR24},  {"rgb", FRAME_RGBX32}, {"rgb", FRAME_BGRX32},
               {"mjpeg", FRAME_MJPEG}};

// The size that is nearest to the rig's counts for more than the format.
static bool choose_format(Sensor *sensor, const RigCamera *settings, SensorSetup *best,
                          Error *error)
{
    char offered[64] = "";
    int least_size_error = -1;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        SensorSetup setup = {
            .format = FORMATS[i].format, .width = settings->width, .height = settings->height};
        if (!sensor_offers_format(sensor, setup.format, &setup.width, &setup.height))
            continue;
        if (!strstr(offered, FORMATS[i].name))
            text_append(offered, sizeof offered, "%s%s", *offered ? ", " : "", FORMATS[i].name);
        const int size_error =
            abs(setup.width - settings->width) + abs(setup.height - settings->height);
        const bool allowed = !*settings->format || strcmp(settings->format, FORMATS[i].name) == 0;
        if (allowed && (least_size_error < 0 || size_error < least_size_error)) {
            least_size_error = size_error;
            *best = setup;
        }
    }
    if (!*offered)
        return FAIL(error, ERROR_FAILED, "the camera has none of nv12, yuyv, rgb and mjpeg") ||
               FAIL_SUGGESTING(error, "to choose another,", "devices");
    return least_size_error >= 0 ||
           FAIL(error, ERROR_INPUT, "the camera has no format %s; it has %s", settings->format,
                offered);
}

// Returns the bit depth in a raw format's name, such as SRGGB10_CSI2P or R10; 0 for other formats.
static int bits_of(const char *format)
{
    const char *digits =
        format + (format[0] == 'S' ? 1 + strspn(format + 1, "RGB") : format[0] == 'R');
    return digits > format && isdigit((unsigned char)*digits) ? (int)strtol(digits, NULL, 10) : 0;
}

// libcamera cuts the sides, or the top and bottom, off what is read out to give it the frame's
// shape.
static Region view_of(Region crop, const SensorSetup *setup)
{
    const double scale =
        fmin((double)crop.width / setup->width, (double)crop.height / setup->height);
    const int width = (int)lround(scale * setup->width);
    const int height = (int)lround(scale * setup->height);
    return (Region){crop.x + (crop.width - width) / 2, crop.y + (crop.height - height) / 2, width,
                    height};
}

static bool is_wider(Region one, Region other)
{
    return one.width > other.width * (1 + SAME_VIEW);
}

static bool is_fine_enough(const SensorMode *mode, const SensorSetup *setup)
{
    return mode->width >= setup->width && mode->height >= setup->height;
}

// The view comes first, so that a change of fps never moves the stickers in the picture.
static bool is_better(const ModeCandidate *one, const ModeCandidate *other,
                      const SensorSetup *setup)
{
    if (is_wider(one->view, other->view) || is_wider(other->view, one->view))
        return is_wider(one->view, other->view);
    if (one->fps != other->fps)
        return one->fps > other->fps;
    const bool is_fine = is_fine_enough(&one->mode, setup);
    if (is_fine != is_fine_enough(&other->mode, setup))
        return is_fine;
    if (one->mode.width != other->mode.width)
        return is_fine == (one->mode.width < other->mode.width);
    return one->mode.bits > other->mode.bits;
}

// Only configuring a mode tells its crop and its speed. The result is zero if no mode has a crop.
static ModeCandidate find_best_mode(Sensor *sensor, SensorSetup setup, int fps)
{
    SensorMode modes[SENSOR_MODES_MAX];
    const int count = sensor_list_modes(sensor, modes);
    ModeCandidate best = {0};
    for (int i = 0; i < count; i++) {
        setup.mode = modes[i];
        setup.mode.bits = bits_of(modes[i].format);
        Region crop;
        if (!setup.mode.bits || !sensor_configure(sensor, &setup, &crop, &(Error){0}))
            continue;
        double least_period_us = NAN;
        sensor_offers_control(sensor, "FrameDurationLimits", &least_period_us, &(double){0});
        const ModeCandidate candidate = {setup.mode, view_of(crop, &setup),
                                         fmin(fps, 1e6 / least_period_us)};
        if (candidate.view.width > 0 && is_better(&candidate, &best, &setup))
            best = candidate;
    }
    return best;
}

bool modes_configure(Sensor *sensor, const RigCamera *settings, CameraReport *report, Error *error)
{
    SensorSetup setup = {0};
    if (!choose_format(sensor, settings, &setup, error))
        return false;
    const ModeCandidate best = find_best_mode(sensor, setup, settings->fps);
    if (!settings->has_legacy_view)
        setup.mode = best.mode;
    Region crop;
    if (!sensor_configure(sensor, &setup, &crop, error))
        return false;
    SensorIdentity identity;
    sensor_identify(sensor, &identity);
    report->sensor_width = identity.width;
    report->sensor_height = identity.height;
    report->crop = view_of(crop, &setup);
    report->is_narrowed = is_wider(best.view, report->crop);
    return true;
}

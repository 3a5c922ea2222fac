// Stands in for libcamera, with its Raspberry Pi and uvcvideo pipelines. Frames come far faster
// than they would, to keep the tests short.
#include "tests/vision/cameras/doubles/doubles.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "vision/cameras/live/usb/video_node.h"

#include <linux/videodev2.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { SLOTS = 4, USB_WIDTH = 160, USB_HEIGHT = 120 };

struct Sensor {
    SensorSetup setup;
    SensorListener listener;
    pthread_t thread;
    atomic_bool is_running, is_queued[SLOTS];
    Controls controls[SLOTS];
    bool is_exposure_automatic;
    uint8_t pixels[SLOTS][2 * USB_WIDTH * USB_HEIGHT];
};

FakeCamera fake_camera;
pthread_mutex_t fake_mutex = PTHREAD_MUTEX_INITIALIZER;

void fake_plug_in_module(const PiModule *module)
{
    fake_camera = (FakeCamera){.module = module, .light = 20};
}

bool sensor_list(void (*found)(void *context, const char *id, const char *model), void *context,
                 Error *error __attribute__((unused)))
{
    found(context, "fake", "fake");
    return true;
}

Sensor *sensor_open(const char *device __attribute__((unused)), Error *error)
{
    return memory_new(1, sizeof(Sensor), error);
}

void sensor_free(Sensor *sensor)
{
    if (atomic_exchange(&sensor->is_running, false))
        pthread_join(sensor->thread, NULL);
    fake_camera.owner = 0;
    fake_camera.is_streaming = false;
    free(sensor);
}

bool sensor_offers_format(Sensor *sensor __attribute__((unused)), FrameFormat format, int *width,
                          int *height)
{
    if (fake_camera.module)
        return format != FRAME_MJPEG;
    *width = USB_WIDTH;
    *height = USB_HEIGHT;
    return format == FRAME_YUYV;
}

bool sensor_offers_control(const Sensor *sensor __attribute__((unused)), const char *name,
                           double *least, double *most)
{
    const PiModule *pi = fake_camera.module;
    const bool has_motor = pi && pi->has_lens_motor;
    const struct {
        const char *name;
        bool is_offered;
        double least, most;
    } controls[] = {
        {"AeEnable", true, NAN, NAN},
        {"ExposureTimeMode", true, 0, 1},
        {"ExposureTime", true, 300, 204700},
        {"AnalogueGainMode", pi, 0, 1},
        {"AnalogueGain", pi || fake_control(V4L2_CID_GAIN), 1, pi ? pi->most_gain : 4},
        {"FrameDurationLimits", pi, fake_camera.mode ? 1e6 / fake_camera.mode->fps : 33333, 1e7},
        {"AwbEnable", pi, NAN, NAN},
        {"ColourGains", pi, 0, 32},
        {"AfMode", has_motor, 0, 2},
        {"LensPosition", has_motor, 0, 15}};
    *least = *most = NAN;
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        if (controls[i].is_offered && strcmp(controls[i].name, name) == 0) {
            *least = controls[i].least;
            *most = controls[i].most;
            return true;
        }
    return false;
}

void sensor_identify(const Sensor *sensor __attribute__((unused)), SensorIdentity *identity)
{
    const PiModule *pi = fake_camera.module;
    *identity = (SensorIdentity){.device = fake_camera.hides_device ? 0 : FAKE_DEVICE,
                                 .width = pi ? pi->width : USB_WIDTH,
                                 .height = pi ? pi->height : USB_HEIGHT};
    snprintf(identity->id, sizeof identity->id, "%s",
             pi ? "/base/soc/i2c0mux/i2c@1/imx219@10"
                : "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.4:1.0-046d:082d");
}

int sensor_list_modes(Sensor *sensor __attribute__((unused)), SensorMode modes[SENSOR_MODES_MAX])
{
    modes[0] = (SensorMode){"YUYV", USB_WIDTH, USB_HEIGHT, 0};
    if (!fake_camera.module)
        return 1;
    int count = 0;
    for (const ListedMode *mode = fake_camera.module->modes; mode->format; mode++, count++) {
        modes[count] = (SensorMode){"", mode->width, mode->height, 0};
        snprintf(modes[count].format, sizeof modes[count].format, "%s", mode->format);
    }
    return count;
}

// A Pi takes a mode only with its exact size and bit depth.
bool sensor_configure(Sensor *sensor, const SensorSetup *setup, Region *crop, Error *error)
{
    const PiModule *pi = fake_camera.module;
    sensor->setup = *setup;
    *crop = (Region){0};
    if (!pi) {
        fake_camera.owner = FAKE_LIBCAMERA_NODE;
        fake_camera.fps = 30;
        return true;
    }
    char bits[16];
    snprintf(bits, sizeof bits, "%d", setup->mode.bits);
    const ListedMode *mode = setup->mode.width ? pi->modes : &pi->modes[pi->usual_mode];
    while (setup->mode.width && mode->format &&
           (mode->width != setup->mode.width || mode->height != setup->mode.height ||
            strncmp(mode->format + strlen("SRGGB"), bits, strlen(bits)) != 0))
        mode++;
    if (!mode->format)
        return FAIL(error, ERROR_FAILED, "cannot set the camera up: Invalid argument");
    fake_camera.mode = mode;
    *crop = mode->crop;
    return true;
}

// libcamera exports the driver's buffers and frees them, which ends its hold on the format.
int sensor_allocate(Sensor *sensor __attribute__((unused)), Error *error __attribute__((unused)))
{
    fake_camera.owner = 0;
    return SLOTS;
}

static void set_on_pi(Sensor *sensor, const char *name, double value, double second)
{
    FrameMetadata *metadata = &fake_camera.metadata;
    if (strcmp(name, "AeEnable") == 0) {
        sensor->is_exposure_automatic = value != 0;
    } else if (strcmp(name, "AwbEnable") == 0) {
        fake_camera.is_balance_automatic = value != 0;
    } else if (strcmp(name, "ColourGains") == 0) {
        fake_camera.is_balance_automatic = value == 0 || second == 0;
        metadata->red_gain = value;
        metadata->blue_gain = second;
    } else if (strcmp(name, "FrameDurationLimits") == 0) {
        metadata->period_us = value;
    } else if (strcmp(name, "ExposureTime") == 0) {
        metadata->exposure_us = value;
    } else if (strcmp(name, "AnalogueGain") == 0) {
        metadata->gain = value;
    } else if (strcmp(name, "LensPosition") == 0) {
        metadata->focus_dioptres = value;
    }
}

// Returns false if the driver refuses.
static bool set_on_usb(const char *name, double value)
{
    struct v4l2_control control = {0};
    const bool has_priority = fake_camera.has_shutter_priority;
    const int manual = has_priority ? V4L2_EXPOSURE_SHUTTER_PRIORITY : V4L2_EXPOSURE_MANUAL;
    if (strcmp(name, "AeEnable") == 0)
        control = (struct v4l2_control){V4L2_CID_EXPOSURE_AUTO,
                                        value != 0 ? V4L2_EXPOSURE_APERTURE_PRIORITY : manual};
    else if (strcmp(name, "ExposureTime") == 0)
        control = (struct v4l2_control){V4L2_CID_EXPOSURE_ABSOLUTE, (int32_t)(value / 100)};
    else if (strcmp(name, "AnalogueGain") == 0)
        control = (struct v4l2_control){V4L2_CID_GAIN, (int32_t)lround(85 * (value - 1))};
    return !control.id || video_node_ioctl(FAKE_LIBCAMERA_NODE, VIDIOC_S_CTRL, &control);
}

static bool set_controls(Sensor *sensor, const Controls *controls)
{
    bool ok = true;
    for (const Control *control = controls->items; control < controls->items + controls->count;
         control++) {
        double least = NAN;
        double most = NAN;
        if (!sensor_offers_control(sensor, control->name, &least, &most))
            continue;
        const double value = fmin(most, fmax(least, control->values[0]));
        if (fake_camera.module)
            set_on_pi(sensor, control->name, value, control->values[1]);
        else
            ok &= set_on_usb(control->name, value);
    }
    return ok;
}

static FrameMetadata expose_on_pi(const Sensor *sensor)
{
    FrameMetadata *metadata = &fake_camera.metadata;
    if (sensor->is_exposure_automatic) {
        metadata->exposure_us = fmin(metadata->period_us, 1000 * fake_camera.light);
        metadata->gain =
            fmin(fake_camera.module->most_gain, 1000 * fake_camera.light / metadata->exposure_us);
    }
    if (fake_camera.is_balance_automatic) {
        metadata->red_gain = 1.6;
        metadata->blue_gain = 1.9;
    }
    return *metadata;
}

// A USB camera tells only the time.
static FrameMetadata expose_on_usb(uint8_t *pixels)
{
    const uint8_t level = (uint8_t)fake_webcam_level();
    for (int i = 0; i < 2 * USB_WIDTH * USB_HEIGHT; i++)
        pixels[i] = i % 2 ? 128 : level;
    return (FrameMetadata){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

// A Pi's camera is judged by its metadata, so every row of its frames is this one.
static uint8_t black_row[4 * 4096];

static void *run(void *context)
{
    Sensor *sensor = context;
    for (int slot = 0; sensor->is_running; slot = (slot + 1) % SLOTS) {
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
        if (!atomic_exchange(&sensor->is_queued[slot], false))
            continue;
        const SensorSetup *setup = &sensor->setup;
        CompletedRequest completed = {
            .slot = slot,
            .status = set_controls(sensor, &sensor->controls[slot]) ? COMPLETED_GOOD
                                                                    : COMPLETED_CANCELLED,
            .frame = {.format = setup->format,
                      .width = setup->width,
                      .height = setup->height,
                      .full_range = true,
                      .stride = fake_camera.module ? 0 : 2 * (size_t)USB_WIDTH,
                      .bytes = fake_camera.module ? black_row : sensor->pixels[slot],
                      .chroma = black_row}};
        pthread_mutex_lock(&fake_mutex);
        completed.metadata =
            fake_camera.module ? expose_on_pi(sensor) : expose_on_usb(sensor->pixels[slot]);
        pthread_mutex_unlock(&fake_mutex);
        completed.metadata.sensor_ns = (double)clock_real_ns();
        sensor->listener.completed(sensor->listener.context, &completed);
    }
    return NULL;
}

bool sensor_start(Sensor *sensor, const Controls *controls, SensorListener listener, Error *error)
{
    if (fake_camera.owner)
        return FAIL(error, ERROR_FAILED, "cannot start the camera: Device or resource busy");
    fake_camera.owner = FAKE_LIBCAMERA_NODE;
    fake_camera.is_streaming = true;
    fake_camera.metadata.focus_dioptres =
        fake_camera.module && fake_camera.module->has_lens_motor ? 6 : NAN;
    set_controls(sensor, controls);
    sensor->listener = listener;
    sensor->is_running = true;
    return pthread_create(&sensor->thread, NULL, run, sensor) == 0;
}

bool sensor_queue(Sensor *sensor, int slot, const Controls *controls)
{
    sensor->controls[slot] = *controls;
    return !atomic_exchange(&sensor->is_queued[slot], true);
}

// Sets a USB camera's controls through V4L2. It works beside libcamera, with a descriptor of its
// own for the same node of the uvcvideo driver.
#include "vision/cameras/live/usb/usb_camera.h"

#include "common/base/clock.h"
#include "vision/cameras/live/usb/video_node.h"

#include <linux/videodev2.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    EXPOSURE_UNIT_US = 100,
    LENS_REST_MS = 500,
    NEAREST_DIOPTRES = 14, // V4L2's focus has no unit; this stands for the near end of its range
};

// From colour gains to the temperature, in mireds, that has their ratio on a typical sensor.
static const double EQUAL_GAINS_MIREDS = 210, MIREDS_A_LOG_RATIO = 200, LEAST_MIREDS = 50;

static bool get(const UsbCamera *usb, uint32_t id, int32_t *value)
{
    struct v4l2_control control = {.id = id};
    const bool ok = video_node_ioctl(usb->node, VIDIOC_G_CTRL, &control);
    *value = control.value;
    return ok;
}

// Reads the value back, since some cameras accept a value and keep the old one.
static bool set(const UsbCamera *usb, uint32_t id, int32_t value)
{
    int32_t now = 0;
    return video_node_ioctl(usb->node, VIDIOC_S_CTRL, &(struct v4l2_control){id, value}) &&
           get(usb, id, &now) && now == value;
}

static bool query(const UsbCamera *usb, uint32_t id, struct v4l2_queryctrl *range)
{
    *range = (struct v4l2_queryctrl){.id = id};
    return video_node_ioctl(usb->node, VIDIOC_QUERYCTRL, range) &&
           !(range->flags & V4L2_CTRL_FLAG_DISABLED);
}

static bool has(const UsbCamera *usb, uint32_t id)
{
    return query(usb, id, &(struct v4l2_queryctrl){0});
}

// libcamera's id ends in "-PORTS:CONFIGURATION.INTERFACE-VENDOR:PRODUCT", and bus_info in "-PORTS".
static bool is_on_same_port(const char *id, const char *bus_info)
{
    const char *ports = strrchr(bus_info, '-');
    char part[40];
    snprintf(part, sizeof part, "%s:", ports ? ports : "-");
    const char *product = strrchr(id, '-');
    const char *found = product ? memrchr(id, '-', (size_t)(product - id)) : NULL;
    return found && strncmp(found, part, strlen(part)) == 0;
}

// Returns the node's index, or -1. libcamera before 0.1 gives no device number, and then the USB
// port must single the camera out.
static int find_node(const char *id, uint64_t device)
{
    int found = -1;
    int count = 0;
    for (int index = 0; index < VIDEO_NODES_MAX; index++) {
        const uint64_t own = video_node_device(index);
        const int node = own && (!device || own == device) ? video_node_open(index) : -1;
        if (node < 0)
            continue;
        struct v4l2_capability about = {0};
        if (video_node_ioctl(node, VIDIOC_QUERYCAP, &about) &&
            strcmp((const char *)about.driver, "uvcvideo") == 0 &&
            about.device_caps & V4L2_CAP_VIDEO_CAPTURE &&
            (device || is_on_same_port(id, (const char *)about.bus_info))) {
            found = index;
            count++;
        }
        video_node_close(node);
    }
    return count == 1 ? found : -1;
}

// Returns the period in microseconds, or NAN. Setting the format resets the rate, and streaming
// forbids a change. Many kernels also let only one descriptor at a time set either: libcamera's
// gives that right up when it allocates buffers, and this one must be closed to give it back.
static double set_frame_rate(int index, int fps)
{
    const int node = video_node_open(index);
    if (node < 0)
        return NAN;
    struct v4l2_streamparm rate = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                   .parm.capture.timeperframe = {1, (uint32_t)fps}};
    const bool ok = video_node_ioctl(node, VIDIOC_S_PARM, &rate);
    video_node_close(node);
    const struct v4l2_fract period = rate.parm.capture.timeperframe;
    return ok && period.denominator ? 1e6 * period.numerator / period.denominator : NAN;
}

static double kelvin_of(const RigCamera *settings)
{
    if (settings->red_gain <= 0 || settings->blue_gain <= 0)
        return NAN;
    const double log_ratio = log((double)settings->red_gain / settings->blue_gain);
    return 1e6 / fmax(LEAST_MIREDS, EQUAL_GAINS_MIREDS - MIREDS_A_LOG_RATIO * log_ratio);
}

void usb_camera_open(UsbCamera *usb, const char *id, uint64_t device, const RigCamera *settings)
{
    *usb = (UsbCamera){.kelvin = NAN, .focus_dioptres = NAN};
    const int index = find_node(id, device);
    if (index < 0)
        return;
    usb->period_us = set_frame_rate(index, settings->fps);
    usb->node = video_node_open(index);
    usb->is_open = usb->node >= 0;
    if (!usb->is_open)
        return;
    // Release 0.1.0 could set neither white balance nor focus on a USB camera, so what it
    // calibrated for them means nothing.
    if (!settings->has_legacy_view) {
        usb->kelvin = kelvin_of(settings);
        if (settings->focus_dioptres != RIG_AUTOMATIC)
            usb->focus_dioptres = settings->focus_dioptres / 100.0;
    }
    // With this on, the camera slows down in dim light.
    set(usb, V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0);
    // The camera remembers that it was locked the last time.
    if (isnan(usb->kelvin) || !has(usb, V4L2_CID_WHITE_BALANCE_TEMPERATURE))
        usb->is_choosing |= set(usb, V4L2_CID_AUTO_WHITE_BALANCE, 1);
    if (isnan(usb->focus_dioptres) || !has(usb, V4L2_CID_FOCUS_ABSOLUTE))
        usb->is_choosing |= set(usb, V4L2_CID_FOCUS_AUTO, 1);
    get(usb, V4L2_CID_FOCUS_ABSOLUTE, &usb->last_focus);
}

void usb_camera_close(UsbCamera *usb)
{
    if (usb->is_open)
        video_node_close(usb->node);
    usb->is_open = false;
}

bool usb_camera_is_choosing(const UsbCamera *usb)
{
    return usb->is_choosing;
}

bool usb_camera_is_focusing(UsbCamera *usb)
{
    int32_t focus = 0;
    if (!usb->is_open || !get(usb, V4L2_CID_FOCUS_ABSOLUTE, &focus))
        return false;
    if (focus != usb->last_focus)
        usb->focus_moved_ns = clock_real_ns();
    usb->last_focus = focus;
    return clock_real_ns() < usb->focus_moved_ns + LENS_REST_MS * NS_PER_MS;
}

static int32_t nearest_step(const struct v4l2_queryctrl *range, double value)
{
    const double step = fmax(1, range->step);
    const double steps = fmin(round((value - range->minimum) / step),
                              floor(((double)range->maximum - range->minimum) / step));
    return (int32_t)(range->minimum + step * fmax(0, steps));
}

// Turns an automatic mode off, and sets its manual control to `wanted`, or for NAN to the camera's
// choice.
static void lock(const UsbCamera *usb, const char *name, uint32_t automatic, uint32_t manual,
                 double wanted, CameraReport *report)
{
    static const char remedy[] =
        "look at its controls with v4l2-ctl --list-ctrls, or use another camera";
    struct v4l2_queryctrl range;
    const bool has_manual = query(usb, manual, &range);
    // The choice is read first, since a camera may go back to its last manual value.
    int32_t chosen = 0;
    const double value = isnan(wanted) && has_manual && get(usb, manual, &chosen) ? chosen : wanted;
    if (has(usb, automatic) && !set(usb, automatic, 0))
        report_missed(report, remedy, "refuses to turn its automatic %s off", name);
    else if (!has_manual && !isnan(wanted))
        report_missed(report, remedy, "has no control for its %s", name);
    else if (!isnan(value) && !set(usb, manual, nearest_step(&range, value)))
        report_missed(report, remedy, "refuses a value for its %s", name);
}

void usb_camera_lock_colour_and_focus(UsbCamera *usb, CameraReport *report)
{
    if (!usb->is_open)
        return;
    const bool has_temperature = has(usb, V4L2_CID_WHITE_BALANCE_TEMPERATURE);
    report->balance = has_temperature ? BALANCE_TEMPERATURE : BALANCE_NONE;
    if (has_temperature || has(usb, V4L2_CID_AUTO_WHITE_BALANCE))
        lock(usb, "white balance", V4L2_CID_AUTO_WHITE_BALANCE, V4L2_CID_WHITE_BALANCE_TEMPERATURE,
             has_temperature ? usb->kelvin : NAN, report);
    else
        report_missed(report, "keep the light steady, or use a camera that has this control",
                      "has no control for its white balance");
    struct v4l2_queryctrl range;
    query(usb, V4L2_CID_FOCUS_ABSOLUTE, &range);
    const double span = (double)range.maximum - range.minimum;
    lock(usb, "focus", V4L2_CID_FOCUS_AUTO, V4L2_CID_FOCUS_ABSOLUTE,
         range.minimum + span * usb->focus_dioptres / NEAREST_DIOPTRES, report);
}

void usb_camera_lock_exposure(UsbCamera *usb, FrameMetadata *metadata, CameraReport *report)
{
    if (!usb->is_open)
        return;
    // From 0.5 on, libcamera's manual mode is shutter priority where there is one, and that leaves
    // the brightness to the camera.
    int32_t mode = V4L2_EXPOSURE_MANUAL;
    if (get(usb, V4L2_CID_EXPOSURE_AUTO, &mode) && mode != V4L2_EXPOSURE_MANUAL &&
        !set(usb, V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL))
        report_missed(report, "keep the light steady, or use another camera",
                      "refuses to turn its automatic exposure off");
    int32_t exposure = 0;
    if (get(usb, V4L2_CID_EXPOSURE_ABSOLUTE, &exposure))
        metadata->exposure_us = (double)exposure * EXPOSURE_UNIT_US;
    int32_t may_slow_down = 0;
    get(usb, V4L2_CID_EXPOSURE_AUTO_PRIORITY, &may_slow_down);
    metadata->period_us = may_slow_down ? NAN : usb->period_us;
}

// Stands in for the kernel, with the uvcvideo driver and a webcam's usual controls.
#include "tests/vision/cameras/doubles/doubles.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "vision/cameras/live/usb/video_node.h"

#include <linux/videodev2.h>
#include <math.h>
#include <stdio.h>

enum { OTHER_CAMERA = 0, CAMERA = 2, METADATA = 3, PI_RECEIVER = 4, NODE_COUNT = 5 };

static int opened; // makes each descriptor differ; the node's index is what NODE_COUNT leaves over

void fake_plug_in_webcam(void)
{
    fake_camera = (FakeCamera){
        .light = 20,
        .controls = {
            {.id = V4L2_CID_EXPOSURE_AUTO,
             .most = 3,
             .step = 1,
             .value = V4L2_EXPOSURE_APERTURE_PRIORITY},
            {V4L2_CID_EXPOSURE_ABSOLUTE, 3, 2047, 1, 250, V4L2_CID_EXPOSURE_AUTO, 200, false},
            {.id = V4L2_CID_EXPOSURE_AUTO_PRIORITY, .most = 1, .step = 1, .value = 1},
            {.id = V4L2_CID_GAIN, .most = 255, .step = 1},
            {.id = V4L2_CID_AUTO_WHITE_BALANCE, .most = 1, .step = 1, .value = 1},
            {V4L2_CID_WHITE_BALANCE_TEMPERATURE, 2000, 6500, 1, 4000, V4L2_CID_AUTO_WHITE_BALANCE,
             3150, false},
            {.id = V4L2_CID_FOCUS_AUTO, .most = 1, .step = 1, .value = 1},
            {V4L2_CID_FOCUS_ABSOLUTE, 0, 250, 5, 0, V4L2_CID_FOCUS_AUTO, 85, false}}};
}

UvcControl *fake_control(uint32_t id)
{
    for (size_t i = 0; id && i < COUNT_OF(fake_camera.controls); i++)
        if (fake_camera.controls[i].id == id)
            return &fake_camera.controls[i];
    return NULL;
}

static bool is_automatic(const UvcControl *control)
{
    const UvcControl *automatic = fake_control(control->automatic);
    if (control->automatic == V4L2_CID_EXPOSURE_AUTO)
        return automatic && automatic->value == V4L2_EXPOSURE_APERTURE_PRIORITY;
    return automatic && automatic->value;
}

// The top of its gain is 8 times the bottom, though libcamera calls it 4.
double fake_webcam_level(void)
{
    if (fake_control(V4L2_CID_EXPOSURE_AUTO)->value != V4L2_EXPOSURE_MANUAL)
        return 120;
    const UvcControl *gain = fake_control(V4L2_CID_GAIN);
    const double light = fake_control(V4L2_CID_EXPOSURE_ABSOLUTE)->value / 10.0 *
                         pow(8, gain ? gain->value / 255.0 : 0);
    return fmin(255, 120 * pow(light / fake_camera.light, 0.5));
}

uint64_t video_node_device(int index)
{
    return index < NODE_COUNT && index != 1 ? (uint64_t)(FAKE_DEVICE - CAMERA + index) : 0;
}

int video_node_open(int index)
{
    fake_camera.open_count++;
    return FAKE_LIBCAMERA_NODE + NODE_COUNT * ++opened + index;
}

void video_node_close(int node)
{
    fake_camera.open_count--;
    if (fake_camera.owner == node)
        fake_camera.owner = 0;
}

static bool describe(int index, struct v4l2_capability *about)
{
    const bool is_usb = index != PI_RECEIVER && (index == OTHER_CAMERA || !fake_camera.module);
    *about = (struct v4l2_capability){.device_caps = index == METADATA ? V4L2_CAP_META_CAPTURE
                                                                       : V4L2_CAP_VIDEO_CAPTURE};
    snprintf((char *)about->driver, sizeof about->driver, "%s", is_usb ? "uvcvideo" : "unicam");
    snprintf((char *)about->bus_info, sizeof about->bus_info, "%s",
             !is_usb                             ? "platform:fe801000.csi"
             : index != OTHER_CAMERA             ? "usb-0000:01:00.0-1.4"
             : fake_camera.has_twin_on_other_bus ? "usb-0000:02:00.0-1.4"
                                                 : "usb-0000:01:00.0-1");
    return true;
}

static bool set_rate(int node, struct v4l2_fract *period)
{
    if ((fake_camera.owner && fake_camera.owner != node) || fake_camera.is_streaming)
        return false;
    fake_camera.owner = node;
    const uint32_t fps = period->denominator / period->numerator;
    fake_camera.fps = fps >= 20 ? 30 : fps >= 8 ? 15 : 5;
    *period = (struct v4l2_fract){1, (uint32_t)fake_camera.fps};
    return true;
}

static bool ask_of_control(unsigned long request, void *argument)
{
    struct v4l2_control *asked = argument;
    UvcControl *control = fake_control(*(uint32_t *)argument);
    if (!control)
        return false;
    if (request == VIDIOC_QUERYCTRL) {
        *(struct v4l2_queryctrl *)argument = (struct v4l2_queryctrl){.id = control->id,
                                                                     .minimum = control->least,
                                                                     .maximum = control->most,
                                                                     .step = control->step};
    } else if (request == VIDIOC_G_CTRL) {
        const int64_t left_ms = (fake_camera.focused_ns - clock_real_ns()) / NS_PER_MS;
        const bool is_searching = control->id == V4L2_CID_FOCUS_ABSOLUTE && left_ms > 0;
        const int32_t chosen =
            control->chosen + (is_searching ? 5 * (int32_t)(1 + left_ms / 100) : 0);
        asked->value = is_automatic(control) ? chosen : control->value;
    } else if (is_automatic(control)) {
        return false;
    } else if (!control->is_stuck) {
        const int32_t steps = (asked->value - control->least + control->step / 2) / control->step;
        control->value = (int32_t)fmax(control->least,
                                       fmin(control->most, control->least + steps * control->step));
    }
    return true;
}

bool video_node_ioctl(int node, unsigned long request, void *argument)
{
    const int index =
        node == FAKE_LIBCAMERA_NODE ? CAMERA : (node - FAKE_LIBCAMERA_NODE) % NODE_COUNT;
    if (request == VIDIOC_QUERYCAP)
        return describe(index, argument);
    if (index != CAMERA)
        return false;
    pthread_mutex_lock(&fake_mutex);
    const bool ok =
        request == VIDIOC_S_PARM
            ? set_rate(node, &((struct v4l2_streamparm *)argument)->parm.capture.timeperframe)
            : ask_of_control(request, argument);
    pthread_mutex_unlock(&fake_mutex);
    return ok;
}

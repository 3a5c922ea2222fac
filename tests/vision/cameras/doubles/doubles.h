// One camera behind stand-ins for libcamera (sensor.h) and for the kernel (video_node.h). A test
// program that is linked with them opens it with cameras_open.
#pragma once

#include "vision/cameras/live/sensor.h"

#include <pthread.h>

// A line of `rpicam-hello --list-cameras`.
typedef struct {
    const char *format;
    int width, height;
    double fps;
    Region crop;
} ListedMode;

typedef struct {
    int width, height;
    double most_gain;
    bool has_lens_motor;
    int usual_mode; // that libcamera picks unasked for 640 by 480
    ListedMode modes[9]; // they end with a zeroed one
} PiModule;

extern const PiModule MODULE_1, MODULE_2, MODULE_2_WITH_8_BITS, MODULE_3, MODULE_HQ,
    MODULE_GLOBAL_SHUTTER;

typedef struct {
    uint32_t id; // 0 once a test has taken it away
    int32_t least, most, step, value;
    uint32_t automatic; // the control that must be manual before this one can be set, or 0
    int32_t chosen; // what it reads while that one is automatic
    bool is_stuck; // it accepts a value and keeps the old one
} UvcControl;

typedef struct {
    const PiModule *module; // NULL for a USB camera
    double light; // the exposure in milliseconds times the gain that gives a good picture
    const ListedMode *mode; // that is configured
    bool is_balance_automatic;
    FrameMetadata metadata; // what a Pi's camera has now

    UvcControl controls[8];
    bool hides_device; // as libcamera does before 0.1
    bool has_shutter_priority; // which libcamera 0.5 and later then take for manual exposure
    bool has_twin_on_other_bus; // a second camera on the same port of another USB controller
    int fps; // one of 30, 15 and 5
    int owner; // the one descriptor that may set the format or the rate, or 0
    int open_count; // of descriptors, but for libcamera's
    bool is_streaming;
    int64_t focused_ns; // until when its automatic focus is still moving
} FakeCamera;

enum { FAKE_DEVICE = 81 << 8 | 2, FAKE_LIBCAMERA_NODE = 1000 };

// The mutex guards the camera while it is open.
extern FakeCamera fake_camera;
extern pthread_mutex_t fake_mutex;

// Resets the fake camera to this Raspberry Pi module, in a good light.
void fake_plug_in_module(const PiModule *module);
// Resets the fake camera to a USB webcam, in a good light.
void fake_plug_in_webcam(void);
// Returns the USB camera's control with this id, or NULL.
UvcControl *fake_control(uint32_t id);
// Returns the level that the USB camera's frames have now.
double fake_webcam_level(void);

// The controls of a USB camera that libcamera does not map, set through V4L2.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/request.h"
#include "vision/cameras/report.h"

// A USB camera's V4L2 node. It stays closed for any other kind of camera, and the functions below
// then do nothing.
typedef struct {
    bool is_open;
    int node;
    double period_us; // that the camera agreed to, or NAN
    double kelvin, focus_dioptres; // to be set; NAN where the camera chooses
    bool is_choosing;
    int32_t last_focus;
    int64_t focus_moved_ns;
} UsbCamera;

// Finds the node of libcamera's camera, sets its frame rate, and starts the automatic modes whose
// choice is wanted. Call it after buffers are allocated and before streaming starts. End it with
// usb_camera_close.
void usb_camera_open(UsbCamera *usb, const char *id, uint64_t device, const RigCamera *settings);
// Closes the node, if it is open.
void usb_camera_close(UsbCamera *usb);

// Returns whether an automatic white balance or focus is running, which needs time.
bool usb_camera_is_choosing(const UsbCamera *usb);
// Returns whether the lens was lately seen to move. Call it for each frame.
bool usb_camera_is_focusing(UsbCamera *usb);
// Locks white balance and focus at the rig's values, or else where they are. Adds what could not be
// locked to the report.
void usb_camera_lock_colour_and_focus(UsbCamera *usb, CameraReport *report);
// Completes the exposure lock that libcamera began, and adds the period and the exposure to
// `metadata`.
void usb_camera_lock_exposure(UsbCamera *usb, FrameMetadata *metadata, CameraReport *report);

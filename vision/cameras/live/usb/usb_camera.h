// The controls of a USB camera that libcamera does not map, set through V4L2.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/shot.h"
#include "vision/cameras/report.h"

// Until it is open, which it never is for another kind of camera, the functions below do nothing.
typedef struct {
    bool is_open;
    int node;
    double period_us; // that the camera agreed to, or NAN
    double kelvin, focus_dioptres; // to be set; NAN where the camera chooses
    bool is_choosing;
    int32_t last_focus;
    int64_t focus_moved_ns;
} UsbCamera;

// Finds the node of libcamera's camera, sets its frame rate, and starts the automatics whose choice
// is wanted. Call it after buffers are allocated and before streaming starts, and usb_camera_close
// later.
void usb_camera_open(UsbCamera *usb, const char *id, uint64_t device, const RigCamera *settings);
void usb_camera_close(UsbCamera *usb);

// Whether it has an automatic white balance or focus running, which needs time.
bool usb_camera_is_choosing(const UsbCamera *usb);
// Whether the lens was lately seen to move. Call it for each frame.
bool usb_camera_is_focusing(UsbCamera *usb);
// Locks both at the rig's values, or else where they are. Reports what could not be locked.
void usb_camera_lock_colour_and_focus(UsbCamera *usb, CameraReport *report);
// Completes the exposure lock that libcamera began, and adds the period and the exposure to
// `facts`.
void usb_camera_lock_exposure(UsbCamera *usb, ShotFacts *facts, CameraReport *report);

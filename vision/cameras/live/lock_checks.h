// Finds the locks that did not take effect on a camera.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/sensor.h"

// Compares the controls that were `wanted` with what the camera offers and with the metadata of a
// `locked` frame, and adds the differences to the report. With `is_usb`, white balance and focus
// are left out.
void lock_checks_run(const Sensor *sensor, bool is_usb, const RigCamera *settings,
                     const Controls *wanted, const FrameMetadata *locked, CameraReport *report);
// Reports that the automatic gain met a limit, and leaves the picture at this share of its
// brightness.
void lock_checks_note_clamped_gain(CameraReport *report, double gain, double share);

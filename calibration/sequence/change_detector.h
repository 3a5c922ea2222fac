// Small pictures from a robot's camera, and a detector of changes in its view.
#pragma once

#include "controller/controller.h"

// After a motion, by when any picture is taken to be still.
enum { PICTURE_STILL_MS = 300 };

// Fills a new picture, which the caller releases, from the first frame after a time, at most `side`
// pixels on its longer side. `start_ns` may be NULL.
bool change_detector_take_picture(const ControllerParts *parts, int camera, int64_t after_ns,
                                  int side, Picture *picture, int64_t *start_ns, Error *error);

// Starts zeroed; end it with change_detector_release.
typedef struct {
    const ControllerParts *parts;
    int camera;
    Picture still;
    int noise; // how many pixels seem to change when nothing does
} ChangeDetector;

// Takes the still picture that later ones are compared with, and measures its noise. The parts must
// outlive the detector.
bool change_detector_start(ChangeDetector *detector, const ControllerParts *parts, int camera,
                           Error *error);
// Takes the next frame as the still picture, since daylight drifts during a long measurement.
bool change_detector_renew(ChangeDetector *detector, Error *error);
// Frees the still picture.
void change_detector_release(ChangeDetector *detector);
// Compares the first frame after a time with the still picture. Gives whether it differs, and when
// it was exposed.
bool change_detector_compare(const ChangeDetector *detector, int64_t after_ns, bool *differs,
                             int64_t *start_ns, Error *error);

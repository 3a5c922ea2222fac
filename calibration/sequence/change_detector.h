// Small pictures from a robot's camera, and whether its view has changed.
#pragma once

#include "controller/controller.h"

// After a motion, by when any picture is taken to be still.
enum { WATCH_STILL_MS = 300 };

// The first frame after a time, at most `side` pixels on its longer side. `scale` is its size over
// the frame's; it and `start_ns` may be NULL.
bool watch_picture(const Controller *controller, int camera, int64_t after_ns, int side, Picture *picture,
                   double *scale, int64_t *start_ns, Error *error);

// Starts zeroed; end it with watch_release.
typedef struct {
    const Controller *controller;
    int camera;
    Picture still;
    int noise; // how many pixels seem to change when nothing does
} Watch;

bool watch_begin(Watch *watch, const Controller *controller, int camera, Error *error);
void watch_release(Watch *watch);
// Holds the first frame after a time against the still one, and gives when it was exposed.
bool watch_compare(const Watch *watch, int64_t after_ns, bool *differs, int64_t *start_ns,
                   Error *error);

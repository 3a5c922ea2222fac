// The cameras, for other threads than the one that has the robot.
#pragma once

#include "calibration/storage/calibrated_rig.h"
#include "vision/camera.h"

#include <limits.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock; // guards all that follows, and keeps the cameras open
    int count;
    Camera *cameras[RIG_CAMERAS_MAX];
    json_t *views; // what is known of each
    char plot_path[PATH_MAX]; // of the colours
    json_t *previews[RIG_CAMERAS_MAX]; // the latest, which all viewers share
    int64_t previewed_ns[RIG_CAMERAS_MAX];
} Viewfinder;

void viewfinder_init(Viewfinder *viewfinder);
void viewfinder_release(Viewfinder *viewfinder);
// `cameras` is NULL before they are closed, or the rig is changed.
void viewfinder_aim(Viewfinder *viewfinder, const CalibratedRig *fitted, Camera *const *cameras,
                    const char *plot_path);
// A new reference, or NULL with the error set.
json_t *viewfinder_preview(Viewfinder *viewfinder, int camera, Error *error);

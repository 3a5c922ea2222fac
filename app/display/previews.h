// Live previews of the robot's cameras, for other threads than the one that has the robot.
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
    json_t *latest[RIG_CAMERAS_MAX]; // the latest, which all viewers share
    int64_t previewed_ns[RIG_CAMERAS_MAX];
} Previews;

// Starts previews that have no cameras. End them with previews_release.
void previews_init(Previews *previews);
// Frees all that the previews hold.
void previews_release(Previews *previews);
// Borrows the open cameras until the next call. `cameras` is NULL before they are closed, or the
// rig is changed.
void previews_set_cameras(Previews *previews, const CalibratedRig *calibrated,
                          Camera *const *cameras, const char *plot_path);
// Returns a new reference to a camera's recent picture and its faces' corners, or NULL with the
// error set.
json_t *previews_get(Previews *previews, int camera, Error *error);
// Gives the path of the colours' plot, which is empty if there can be none.
void previews_plot_path(Previews *previews, char path[PATH_MAX]);

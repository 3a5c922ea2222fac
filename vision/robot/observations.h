// The observations of one look: the readings from all of a rig's cameras, calibrated or not.
#pragma once

#include "vision/resolve.h"
#include "vision/robot/picture_stack.h"
#include "vision/robot/vision_calibration.h"
#include "vision/view/read.h"

// With a greater drift than this, the colours should be calibrated again.
static const double DRIFT_WARNING = 0.15;

typedef struct {
    const Rig *rig;
    const VisionCalibration *calibration; // may be NULL
    Readings readings; // each face in a picture counts as a frame
    // The pictures of calibrated cameras as their views read them. They are in the readings too.
    ViewFrame frames[VIEW_FRAMES_MAX];
    uint8_t frame_cameras[VIEW_FRAMES_MAX];
    int frame_count;
    Picture first_pictures[RIG_CAMERAS_MAX]; // of calibrated cameras, in which to look for faults
    PictureStack stacks[RIG_CAMERAS_MAX]; // of pictures that have not been read yet
} Observations;

// Returns empty observations for observations_free, or NULL if there is no memory. The rig and the
// calibration, which may be NULL, must outlive them.
Observations *observations_new(const Rig *rig, const VisionCalibration *calibration, Error *error);
// Frees the observations. Takes NULL too.
void observations_free(Observations *observations);
// Adds what one camera's picture shows; the caller keeps the picture. `stickers` gives, for each
// place in the rig's frame, the cube's sticker that is there, or -1. Returns false if no grid is
// found or there is no room.
bool observations_add(Observations *observations, int camera, const Picture *picture,
                      const int *stickers, Error *error);
// Drops the readings of these stickers of the cube.
void observations_forget(Observations *observations, const bool *stickers);
// Returns whether mirrored pictures would explain a scan's colours. Corner cameras that are all
// mirrored show a legal cube, with its colours in mirror image.
bool observations_may_be_mirrored(const RigCameras *cameras, const Scan *scan);
// Returns whether there is room for every camera's pictures at this many more stops.
bool observations_have_room(const Observations *observations, int stops);
// Fails, and names the camera, if one has moved or become mirrored since it was calibrated. It
// takes some milliseconds.
bool observations_check_cameras(const Observations *observations, Error *error);
// Fills the scan by the calibrated colours while they fit, and otherwise as resolve_cube does.
// Returns false if it is refused. `drift` is how far the readings are from those colours, as a
// share of their level; 0 if there are none, or if a camera has moved.
bool observations_resolve(Observations *observations, const VisionTuning *tuning, Scan *scan,
                          double *drift, Error *error);

// The readings of one look by a rig's cameras, whether or not they are calibrated.
#pragma once

#include "vision/robot/vision_calibration.h"
#include "vision/calibrated/stack.h"
#include "vision/resolve.h"

// Past this, the colours should be calibrated again.
static const double DRIFT_WARNING = 0.15;

typedef struct {
    const Rig *rig;
    const VisionCalibration *optics; // may be NULL
    Readings readings; // each face in a picture counts as a frame
    uint8_t camera[READINGS_FRAMES_MAX], face[READINGS_FRAMES_MAX];
    Stack stacks[RIG_CAMERAS_MAX]; // of pictures that have not been read yet
} Observations;

Observations *observations_new(const Rig *rig, const VisionCalibration *optics, Error *error);
void observations_free(Observations *sightings);
// `stickers` gives, for each place in the rig's frame, the cube's sticker that it shows, or -1.
bool observations_add(Observations *sightings, int camera, const Picture *picture, const int *stickers,
                   Error *error);
// Drops the readings of these stickers of the cube.
void observations_forget(Observations *sightings, const bool *stickers);
bool observations_have_room(const Observations *sightings, int stops);
// By the calibrated colours while they fit, and otherwise as resolve_cube does. `drift` is how far
// the readings are from those colours, as a share of their level; 0 if there are none.
bool observations_resolve(Observations *sightings, const VisionTuning *tuning, Scan *scan, double *drift,
                       Error *error);

// What a robot has learnt of its cameras: each one's view, and the examples of its colours. Places
// are numbered as stickers are, in the rig's frame.
#pragma once

#include "common/rig/rig.h"
#include "vision/view/shift.h"

enum { TAUGHT_EXAMPLES_MAX = 64, SOLVE_EXAMPLES_MAX = 64 };

typedef struct {
    View view;
    Landmarks landmarks;
    // Each face's outline in pixels, for a person to see and drag. The view does not read by it.
    Grid grids[FACE_COUNT];
    bool has_grid[FACE_COUNT];
    // First those that calibration taught, and then those of confirmed solves, from the oldest.
    ViewExample examples[TAUGHT_EXAMPLES_MAX + SOLVE_EXAMPLES_MAX];
    int taught, from_solves;
} CalibratedCamera;

typedef struct {
    CalibratedCamera cameras[RIG_CAMERAS_MAX];
    bool has_colours; // whether every camera's colours have been learnt
} VisionCalibration;

// Drops all of a camera's examples. Like the next three functions, that counts from the next
// vision_calibration_fit.
void calibrated_camera_forget(CalibratedCamera *camera);
// Adds an example from calibration, unless the camera has its fill. It must have none from solves.
void calibrated_camera_teach(CalibratedCamera *camera, const ViewExample *example);
// Adds an example from a confirmed solve. If there is no room, the oldest of those gives way.
void calibrated_camera_add_solve(CalibratedCamera *camera, const ViewExample *example);
// Drops every camera's examples from solves.
void vision_calibration_forget_solves(VisionCalibration *calibration);
// Returns how many examples from solves the cameras have in all.
int vision_calibration_count_solve_frames(const VisionCalibration *calibration);
// Learns the colours of the first `cameras` cameras from their examples, and sets `has_colours`.
// Returns false if there is no memory.
bool vision_calibration_fit(VisionCalibration *calibration, int cameras, Error *error);
// Renames the learnt colours after those of the usual cube that they look most like, and fits
// again. Returns false if there is no memory.
bool vision_calibration_use_usual_names(VisionCalibration *calibration, int cameras, Error *error);

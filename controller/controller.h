// The controller: one run of planned motion, with its executor, the rig's state, and the cameras. A
// Robot makes one for each attempt (robot/motion.h).
#pragma once

#include "common/base/clock.h"
#include "motion/executor.h"
#include "motion/plan/planner.h"
#include "vision/camera.h"
#include "vision/robot/observations.h"

// All of these must outlive the controller.
typedef struct {
    const Rig *rig;
    Clock *clock;
    Driver *driver;
    Camera *cameras[RIG_CAMERAS_MAX];
    const int32_t *motor_steps; // where the joints are at first; NULL for the starting pose
    int speed_percent; // 0 for full speed
    const VisionCalibration *vision_calibration; // NULL with no calibration
    const Planner *planner; // NULL to have one made
} ControllerParts;

typedef struct {
    ControllerParts parts;
    VisionTuning vision;
    const Planner *planner;
    Planner *own_planner;
    Executor *executor;
    RigState state; // once the motion that has been asked for is done
    double drift; // the most that its scans have shown; see observations_resolve
    // What the last look saw, and what the scan of an attempt did. Each may be NULL.
    Observations *last_look, *scan_look;
    int64_t framed_ns; // when the last frame came, on the real clock
} Controller;

// Returns a controller for controller_free, or NULL with the error set. The slides must be at the
// rig's starting depth, and the wrists square.
Controller *controller_new(const ControllerParts *parts, Error *error);
// Frees the controller, which may be NULL.
void controller_free(Controller *controller);
// Carries out a plan, and waits for its end. Fails if the interlock refuses it, or on a stop.
bool controller_follow(Controller *controller, const Plan *plan, Error *error);
// Brings all slides to their starting depths, and waits for that.
bool controller_regrip(Controller *controller, Error *error);

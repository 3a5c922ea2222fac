// The checks of an attempt's evidence, and the state that they share. verify.c runs them in order.
#pragma once

#include "controller/history/evidence/frame_log.h"
#include "controller/history/evidence/motion_log.h"

typedef struct {
    const AttemptEvidence *evidence;
    const Rig *rig;
    const VisionCalibration *vision_calibration;
    Cube cube; // the record's `state`
    // These are set by the check of the record.
    bool is_solved, is_simulated;
    bool is_unconfirmed; // it then has no frames and no looks
    int speed_percent, recoveries;
    // These are filled by the checks of the frames and of the actions.
    FrameLog frames;
    MotionLog motion;
} Verification;

// Fails unless the groups, the frames and the splits lie on one timeline that the rig could keep.
// It sets each frame's `groups_before`.
bool timing_check(Verification *verification, Error *error);
// Fails unless the frames before the first turn follow the cube's rotations, and show the recorded
// state.
bool cubes_check_scan(Verification *verification, Error *error);
// Fails unless the solution solves the recorded state and is what the actions did, and each
// recovery solves the cube that it saw.
bool cubes_check_solution(Verification *verification, Error *error);
// Fails if the attempt is a DNF.
bool cubes_check_finish(Verification *verification, Error *error);
// Fails if the attempt is a DNF, or if its last look does not show a solved cube.
bool cubes_check_confirmation(Verification *verification, Error *error);

// What the checks of an attempt's evidence share. verify.c says which check needs which.
#pragma once

#include "controller/history/evidence/frame_log.h"
#include "controller/history/evidence/motion_log.h"

typedef struct {
    const AttemptEvidence *evidence;
    const Rig *rig;
    const Optics *optics;
    Cube cube; // the record's `state`
    // These are set by the check of the record.
    bool is_solved, is_simulated;
    int speed_percent, recoveries;
    // Each of these is filled by its own check.
    FrameLog frames;
    MotionLog motion;
} Replay;

// Each returns whether the evidence passes, and otherwise names the first thing that is wrong.

// The groups, the frames and the splits lie on one timeline that the rig could keep. It sets each
// frame's `groups_before`.
bool timing_check(Replay *replay, Error *error);
// The frames before the first turn follow the cube's rotations, and show the recorded state.
bool cubes_check_scan(Replay *replay, Error *error);
// The solution solves that state and is what the actions did. Each recovery solves what it saw.
bool cubes_check_solution(Replay *replay, Error *error);
// The attempt is no DNF, and its last look shows a solved cube.
bool cubes_check_confirmation(Replay *replay, Error *error);

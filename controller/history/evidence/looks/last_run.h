// The frames of the last `run`, kept in a folder that is laid out as evidence is. It has no times
// and no actions. docs/reference/records.md has the format.
#pragma once

#include "common/rig/kinematics.h"
#include "controller/captured_frames.h"
#include "controller/history/evidence/folder.h"

typedef struct {
    const Kinematics *kinematics;
    const char *rig_text;
    json_t *calibration, *solves; // that the frames were read by; either may be NULL
    const CapturedFrames *frames;
    int64_t start_ns; // the start signal
    const char *reason; // why it failed; NULL if the cube was solved
} LastRun;

// Gives the folder, which is in the state folder. A twin has its own, so that trying something
// there does not replace the frames of a real failure.
bool last_run_folder(bool is_simulated, char path[PATH_MAX], Error *error);
// Replaces the run that the folder holds, and makes the folder if need be. After a failure or a
// crash, the folder holds no run at all, and never a mixture of two.
bool last_run_write(const LastRun *run, const char *folder, Error *error);
// Returns whether a record is that of such a folder.
bool last_run_is_record(const json_t *record);

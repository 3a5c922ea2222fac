// One attempt as a folder that stands on its own: attempt.json, rig.ini and the frames.
#pragma once

#include "common/rig/rig.h"
#include "controller/history/history.h"
#include "vision/calibrated/sightings.h"

// The folder must be new or empty. `record` must be in full, and gets its `frames`.
bool evidence_write(History *history, json_t *record, const char *folder, Error *error);

typedef struct {
    const char *folder;
    json_t *record;
    char *rig_text;
    const Rig *rig; // these two are for the caller to make, from that text and the calibration
    const Optics *optics;
} Evidence;

// End it with evidence_release, also after a failure.
bool evidence_read(Evidence *evidence, const char *folder, Error *error);
void evidence_release(Evidence *evidence);
// 0 if the frames are gone.
int evidence_looks(const Evidence *evidence);
// Reads the cube again from the frames of one look, counted from 1.
bool evidence_scan(const Evidence *evidence, int look, Scan *scan, Error *error);

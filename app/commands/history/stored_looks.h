// The looks in a folder of evidence, or in the folder that `run` kept, for `scan` and `replay`.
#pragma once

#include "calibration/storage/calibrated_rig.h"
#include "controller/history/evidence/folder.h"
#include "vision/scan.h"

// Returns whether a path is such a folder, or an archive of one.
bool stored_looks_are_at(const char *path);
// Returns the rig and the calibration that the evidence was made with, for free(), or NULL.
CalibratedRig *stored_looks_rig(const AttemptEvidence *evidence, Error *error);
// Reads the cube again from one look, as rescan_look does. `look` counts from 1. If it is 0, it is
// set to the look that the cube was solved from, or to the last look if the attempt failed. The
// cube must have `size`, unless that is 0.
bool stored_looks_scan(const char *path, int size, int *look, const char *annotate, Scan *scan,
                       Error *error);
// Writes an annotated picture of each frame into a folder, and gives their number.
bool stored_looks_annotate(const AttemptEvidence *evidence, const char *folder, int *count,
                           Error *error);

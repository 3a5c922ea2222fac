// Checks that an attempt's evidence agrees with itself. docs/guides/history.md says what that
// proves.
#pragma once

#include "common/puzzle/cube.h"
#include "controller/history/evidence/folder.h"
#include "vision/robot/vision_calibration.h"

// Gives the cube that the evidence says was scanned. Fails if there is none.
bool evidence_state(const AttemptEvidence *evidence, Cube *cube, Error *error);
// Runs every check, and returns whether all passed. `cube` is from evidence_state. The rig and the
// vision calibration are those of the evidence's rig text and calibration, for that cube. An object
// for each check is appended to `checks`, as docs/reference/records.md describes.
bool evidence_verify(const AttemptEvidence *evidence, const Cube *cube, const Rig *rig,
                     const VisionCalibration *vision_calibration, json_t *checks, Error *error);

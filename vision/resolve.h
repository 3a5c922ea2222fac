// From sticker readings to the most likely legal cube.
//
// inference/hypotheses.c finds the best cube, and inference/confidence.c its odds against the
// alternatives. refusal/refusal.c then decides whether to accept it: look there for why a scan was
// refused.
#pragma once

#include "vision/readings.h"
#include "vision/scan.h"

// Returns the thresholds that apply unless calibration gives others.
VisionTuning vision_tuning_default(void);
// Fills the scan from a robot's readings, in which every sticker's place is known. Returns false if
// the scan is refused. The error then names the stickers in doubt and any likely mistake, such as a
// twisted corner. A refused scan holds the best guess, or a cube of size 0 if there is none.
bool resolve_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan, Error *error);
// Works as resolve_cube does, on readings of one upright picture for each face. It also allows for
// a person having mixed the pictures up.
bool resolve_upright_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                          Error *error);
// Works as resolve_upright_cube does, but each picture may be turned by any number of quarters.
bool resolve_turned_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                         Error *error);
// Works as resolve_turned_cube does, but the pictures may also be in any order. The first is taken
// as U. If several cubes fit, the error asks for names, and the scan has no guess.
bool resolve_unnamed_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                          Error *error);

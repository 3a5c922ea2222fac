// How well the cameras tell the learnt colours apart.
#pragma once

#include "calibration/storage/calibrated_rig.h"

// The two colours that are hardest to tell apart, at the place where they are.
typedef struct {
    int colours[2];
    int camera, place;
    double separation; // their distance, in times the noise
} ClosestColours;

// Returns the two learnt colours that are hardest to tell apart, and where. The cameras must have
// colours, here and below.
ClosestColours separation_closest(const CalibratedRig *calibrated);
// Adds those colours to a step's report, with a verdict and any advice.
void separation_report(const CalibratedRig *calibrated, json_t *report);
// Returns "white" for colour 0, and so on as on the usual cube.
const char *separation_colour_name(int colour);

// From readings to the most likely legal cube.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/fit/turns.h"
#include "vision/readings.h"

// What a scan must meet. Calibration may fill it.
typedef struct {
    double least_confidence;
    int most_overruled; // of 96 stickers, those that look like another colour than their piece
                        // needs
} VisionTuning;

typedef struct {
    Cube cube; // its colours are named after the faces of the usual cube that they look most like
    double confidence; // the chance of this cube rather than any of its closest rivals
    FaceTurns turns;
    bool rests_on_upright; // were the faces turned, another cube would fit as well
    bool rests_on_order; // the same, were they swapped or mirrored
    bool doubtful[STICKERS_MAX]; // numbered as in the readings
} Scan;

VisionTuning vision_tuning_default(void);
// Appends the doubtful stickers, if there are any, to the message.
void scan_name_doubts(const Scan *scan, Error *error);
// Resolves a robot's readings. Refuses a scan that is too unsure, and names the stickers in doubt
// and any likely mistake, such as a twisted corner. The scan is then the best guess, or has a cube
// of size 0 if there is none.
bool resolve_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan, Error *error);
// The same for readings of one upright picture for each face, which a person may have mixed up.
bool resolve_upright_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                          Error *error);
// The same again, but the pictures may each be turned any way.
bool resolve_turned_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                         Error *error);

// Trials of tolerances: the robot turns the cube, and checks the result. The sequence must know its
// cube and be at the starting pose, where a trial that passes leaves it. Unless a trial passes, the
// sequence's error says why, and nothing more may move.
#pragma once

#include "calibration/sequence/sequence.h"

typedef enum {
    TRIAL_PASSED,
    TRIAL_FAULT, // the motors lost their positions, or the cameras saw the wrong cube
    TRIAL_ENDED, // by a stop, or by an error that says nothing about the tolerances
} TrialResult;

// Sets the rig's tolerances, and tries one of them: first slowly, and then at full speed.
TrialResult trial_of_one(CalibrationSequence *sequence, const Tolerances *tolerances,
                         ToleranceKind kind);
// Sets the rig's tolerances, and makes so many rounds of random turns at full speed.
TrialResult trial_of_all(CalibrationSequence *sequence, const Tolerances *tolerances, int rounds);

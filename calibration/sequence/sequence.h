// The calibration sequence: shows the cameras a cube whose state is known, in one arrangement after
// another. Each function that moves returns false, with the sequence's error set, if it fails.
#pragma once

#include "calibration/calibrator.h"
#include "common/base/maths/random.h"
#include "controller/look.h"

typedef struct {
    const Calibrator *calibrator;
    Controller *controller;
    Cube cube; // in its own frame, with each colour named after its home face
    Random random;
    Error *error;
    bool is_ready_to_scan; // a sketch has been sent its before_scan, and not yet its after_scan
} CalibrationSequence;

// Starts a sequence at this share of full speed, and takes the cube to be solved. The sequence is
// valid for as long as the calibrator's motion is.
bool sequence_begin(CalibrationSequence *sequence, const Calibrator *calibrator, int speed_percent,
                    Error *error);
// Goes on with a new controller, at this share of full speed. The arms must be at the starting
// pose.
bool sequence_restart(CalibrationSequence *sequence, int speed_percent);
// Goes on at full speed with other tolerances. The arms must be at the starting pose.
bool sequence_use_tolerances(CalibrationSequence *sequence, const Tolerances *tolerances);
// Scans the cube. After a sure look, the sequence's cube is the one that was seen.
LookResult sequence_look(CalibrationSequence *sequence);
// Appends the plan for these turns to `plan`, and counts them as made. The caller must follow it.
bool sequence_plan_turns(CalibrationSequence *sequence, const Turn *turns, int count, Plan *plan);
// Makes these turns.
bool sequence_turn(CalibrationSequence *sequence, const Turn *turns, int count);
// Makes a few random turns.
bool sequence_shuffle(CalibrationSequence *sequence, int turns);
// Returns one (index 0 or 1) of the two ways of holding the cube that hide least, and as far as can
// be with different arms.
Pose sequence_open_grip(const CalibrationSequence *sequence, int index);
// Brings the slides to these depths, which must hold the cube. It then lies as before.
bool sequence_grip(CalibrationSequence *sequence, const Pose *slides);
// Rotates the cube and brings it back; or, where the rig cannot, a layer.
bool sequence_rock(CalibrationSequence *sequence);
// Solves the cube, and returns to the starting pose.
bool sequence_end(CalibrationSequence *sequence);

// Returns the cube as it lies in the rig.
Cube sequence_cube(const CalibrationSequence *sequence);
// Returns the time from which a camera's frames will show the arms at rest.
int64_t sequence_still_ns(const CalibrationSequence *sequence, int camera);

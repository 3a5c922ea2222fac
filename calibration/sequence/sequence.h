// Shows the cameras a cube whose state is known, in one arrangement after another.
#pragma once

#include "calibration/calibration.h"
#include "common/base/maths/random.h"

typedef struct {
    const Calibrator *calibrator;
    Controller *controller;
    Cube cube; // in its own frame, with each colour named after its home face
    Random random;
    Error *error;
} Parade;

// Between station_begin and station_end. It takes the cube to be solved. Free its robot afterwards.
bool parade_begin(Parade *parade, const Calibrator *calibrator, Error *error);
// Makes a few random turns.
bool parade_shuffle(Parade *parade, int turns);
// The two ways of holding the cube that hide least, and as far as can be with different arms.
Pose parade_open_grip(const Parade *parade, int index);
// Brings the slides to these depths, which must hold the cube. It then lies as before.
bool parade_grip(Parade *parade, const Pose *slides);
// Rotates the cube and brings it back; or, where the rig cannot, a layer.
bool parade_rock(Parade *parade);
// Solves the cube, and returns to the starting pose.
bool parade_end(Parade *parade);

// As it lies in the rig.
Cube parade_cube(const Parade *parade);
// When a frame will show the arms at rest.
int64_t parade_still_ns(const Parade *parade, int camera);

// The twin: a simulated robot. It is one more driver, and one more camera for each in the rig, so
// the controller runs the same code with and without hardware.
#pragma once

#include "common/base/clock.h"
#include "common/puzzle/cube.h"
#include "motion/drivers/driver.h"
#include "twin/camera_mishap.h"
#include "twin/flaws.h"
#include "twin/twin_limits.h"
#include "vision/camera.h"

typedef struct Twin Twin;

// Returns a twin without flaws that holds the cube, or NULL on failure. The seed sets the
// light, the cameras' mounting and the shades of the stickers. The rig and the clock must outlive
// the twin. The caller frees it with twin_free.
Twin *twin_new(const Rig *rig, Clock *clock, const Cube *cube, uint64_t seed, Error *error);
// Returns a twin with a set of hidden flaws, or NULL on failure. It has the motors and sensors of
// the nominal rig, built not quite as that says. Its arms are open, and its cube is solved. It
// follows later changes to `rig`, as hardware would. `rig` and the clock must outlive the twin. The
// caller frees it with twin_free.
Twin *twin_new_flawed(const Rig *rig, const Rig *nominal, Clock *clock, unsigned flaws,
                      uint64_t seed, Error *error);
// Frees a twin, with its driver and cameras. NULL is allowed.
void twin_free(Twin *twin);

// Returns the twin's driver, which the twin owns.
Driver *twin_driver(Twin *twin);
// Returns the camera that has this index in the rig. The twin owns it.
Camera *twin_camera(Twin *twin, int index);
// Stores the twin's driver in `driver`, and one camera for each of the rig's in `cameras`. The twin
// owns them all.
void twin_get_devices(Twin *twin, Driver **driver, Camera **cameras);

// Swaps the cube for another, as a person would. The arms must be at rest and square. In realistic
// pictures the light then changes, as if much time had passed.
void twin_load_cube(Twin *twin, const Cube *cube);
// Lets a mishap happen to the camera that has this index, in place of any earlier one. No other
// thread may be using the camera.
void twin_set_mishap(Twin *twin, int camera, CameraMishap mishap);
// Holds a face of the cube up to a camera that has `face = hand`, upright as in the net.
// FACE_COUNT takes it away again.
void twin_show_face(Twin *twin, Face face);
// Takes the cube out of the arms and out of view, until it is loaded or the arms hold it again.
void twin_take_cube_out(Twin *twin);
// Presses the emergency stop. The steps end at once, the steppers coast without power, and the
// positions are lost. No command does this: it is here for tests, since the motors are private.
void twin_emergency_stop(Twin *twin);
// Returns what a person beside a flawed twin can see of a joint, in quarter turns or layers: where
// its fingers are, or with `at_layer` where the layer that they turn is.
double twin_observe_joint(Twin *twin, int joint, bool at_layer);
// Returns the speed at which a flawed twin's motor stalls, in steps a second, to check calibration
// against. For a stepper wrist, that is with a cube in its grip.
double twin_stall_speed(const Twin *twin, int joint);
// Returns what the twin's cube really forgives, to check calibration against.
TwinLimits twin_limits(const Twin *twin);
// Returns the cube as it now sits in the rig, for checks and displays. The controller never sees
// this: it has only the cameras.
Cube twin_cube(Twin *twin);

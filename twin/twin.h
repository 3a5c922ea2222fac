// The simulated robot: one more driver, and one more camera for each in the rig.
#pragma once

#include "common/base/clock.h"
#include "common/puzzle/cube.h"
#include "motion/drivers/driver.h"
#include "twin/flaws.h"
#include "vision/camera.h"

typedef struct Twin Twin;

// The seed sets the light, the cameras' mounting and the shades of the stickers. The rig and the
// clock must outlive the twin.
Twin *twin_new(const Rig *rig, Clock *clock, const Cube *cube, uint64_t seed, Error *error);
// The same with hidden flaws, as bits. It then has the motors and sensors of the rig's file, built
// not quite as `drawn` says, and its arms are open. It follows changes to `rig` as hardware would.
Twin *twin_new_flawed(const Rig *rig, const Rig *drawn, Clock *clock, unsigned flaws, uint64_t seed,
                      Error *error);
void twin_free(Twin *twin);

// The twin owns these.
Driver *twin_driver(Twin *twin);
Camera *twin_camera(Twin *twin, int index);
// Gives the driver and every camera.
void twin_get_devices(Twin *twin, Driver **driver, Camera **cameras);

// Swaps the cube for another, as a person would. The arms must be at rest and square.
void twin_load_cube(Twin *twin, const Cube *cube);
void twin_take_cube_out(Twin *twin);
// What a person beside a flawed twin can see, in quarter turns or layers: where an arm's fingers
// are, or the layer that they turn.
double twin_observe_joint(Twin *twin, int joint, bool at_layer);
// For checks: the speed at which a flawed twin's motor stalls, a wrist's with a cube in its grip.
double twin_stall_speed(const Twin *twin, int joint);
// Puts the joints somewhere directly, in quarter turns and layers, for a twin that follows real
// pins. Fails if that drops or jams the cube.
bool twin_move_joints(Twin *twin, const double joint[JOINT_COUNT], Error *error);
// The cube as it now sits in the rig, for checks and displays. A controller has only the cameras.
Cube twin_cube(Twin *twin);

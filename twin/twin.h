// The simulated robot: one more driver, and one more camera for each in the rig.
#pragma once

#include "common/base/clock.h"
#include "common/puzzle/cube.h"
#include "motion/drivers/driver.h"
#include "vision/camera.h"

typedef struct Twin Twin;

// The seed sets the light, the cameras' mounting and the shades of the stickers. The rig and the
// clock must outlive the twin.
Twin *twin_new(const Rig *rig, Clock *clock, const Cube *cube, uint64_t seed, Error *error);
void twin_free(Twin *twin);

// The twin owns these.
Driver *twin_driver(Twin *twin);
Camera *twin_camera(Twin *twin, int index);
// Gives the driver and every camera.
void twin_plug_in(Twin *twin, Driver **driver, Camera **cameras);

// Swaps the cube for another, as a person would. The arms must be at rest and square.
void twin_load(Twin *twin, const Cube *cube);
// Puts the joints somewhere directly, in quarter turns and layers, for a twin that follows real
// pins. Fails if that drops or jams the cube.
bool twin_move_joints(Twin *twin, const double joint[JOINT_COUNT], Error *error);
// The cube as it now sits in the rig, for checks and displays. A controller has only the cameras.
Cube twin_cube(Twin *twin);

// Homing, gripping and letting go on a robot that keeps its own sketch. Each is a routine that the
// rig file names, and nothing is sent for one that it does not name.
#pragma once

#include "motion/drivers/driver.h"

// Sends a routine, and waits for its end. The joints must be at rest. Fails on a stop or a fault.
bool sketch_routines_send(const Rig *rig, Driver *driver, RoutineKind kind, Error *error);
// Homes the robot: with a cube, which it then grips, or else `empty`.
bool sketch_routines_home(const Rig *rig, Driver *driver, bool empty, Error *error);

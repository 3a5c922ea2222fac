// Reads the cube that the robot holds.
#pragma once

#include "controller/robot.h"
#include "motion/plan/tour.h"

// The tour must start from the robot's stance. The cube is given in its own frame.
bool look_at_cube(Robot *robot, const Tour *tour, Scan *scan, Error *error);

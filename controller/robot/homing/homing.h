// Homing: the slow moves that bring a robot from rest, or from a stop, to a known pose.
#pragma once

#include "motion/drivers/driver.h"

// Fails if a stepper has no home sensor, unless such steppers have been zeroed by hand.
bool homing_check_sensors(const Rig *rig, bool zeroed_by_hand, Error *error);
// Homes a robot that has no cube: opens the slides and finds every home sensor. A stepper without
// one stays put.
bool homing_without_cube(const Rig *rig, Driver *driver, Error *error);
// Homes from known positions: keeps the holding pair, squares a half-turned layer, and only then
// brings all slides to the starting depth. With `check_sensors`, each pair then lets go to home its
// wrists.
bool homing_with_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT],
                      bool check_sensors, Error *error);
// Squares the wrists and opens the arms, while a person holds the cube.
bool homing_release_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT],
                         Error *error);

// Has the robot scramble its cube, which is taken to be solved.
#pragma once

#include "controller/operations/series_options.h"
#include "controller/robot/motion.h"

// Has the robot make a scramble, as one part of a longer procedure. With a `cube` it first finds
// the moves that lead to that cube, and gives them in `scramble`. With NULL it makes those that
// `scramble` has. The series gives the speed, the search and the listener.
bool scrambling_in_motion(RobotMotion *motion, const Series *series, const Cube *cube,
                          Scramble *scramble, Error *error);
// Does the same as a whole operation.
bool scrambling_run(Robot *robot, const Series *series, const Cube *cube, Scramble *scramble,
                    Error *error);

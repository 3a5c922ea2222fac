// Whole attempts on a robot, from loading the cube to the result: one, or a series in a row.
#pragma once

#include "controller/operations/series_options.h"

// Makes the attempts, or fewer after robot_finish. It goes on after a DNF only as `max_dnfs`
// allows, and never after a stop or a fault of the motors. Returns false if it cannot go on.
bool series_run(Robot *robot, const Series *series, Error *error);

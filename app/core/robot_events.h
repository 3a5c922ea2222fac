// Turns what the robot does into the application's status, events, previews and keyframes.
#pragma once

#include "app/core/app.h"

// Returns the listener that publishes the latch, the prompts and the cameras of the open robot.
RobotListener robot_events_listener(App *app);
// Starts the service's pose mirror afresh for this rig, and returns the observer that feeds it. A
// command that works alone has no displays, and gets an observer that does nothing.
DriverObserver robot_events_start_mirror(App *app, const Rig *rig);
// Shows the service's displays the cube as it lies in the rig, or NULL if that is not known.
void robot_events_show_cube(App *app, const Cube *cube);

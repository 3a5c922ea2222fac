// The robot's display: a small screen that shows the timer and the status. docs/guides/lights.md
// describes it. A screen that fails never stops the robot.
#pragma once

#include "common/rig/rig.h"

#include <jansson.h>

typedef struct StatusDisplay StatusDisplay;

// Returns a display for the rig's [display], for status_display_free, or NULL with the error set.
// If the screen cannot be opened yet, `notice` says why, and the display keeps trying; otherwise
// its message is empty. `sys` is where sysfs is mounted, and must outlive the display.
StatusDisplay *status_display_new(const Rig *rig, const char *sys, Error *notice, Error *error);
// Shows the last event, or `farewell` if that is not NULL, and frees the display. It may be NULL.
void status_display_free(StatusDisplay *display, const char *farewell);
// Takes one of the robot's events, on the thread that moves the robot. `display` may be NULL. It
// waits for the screen only if that shares an I2C bus with servos, and then only while they rest.
void status_display_take(StatusDisplay *display, const json_t *event);

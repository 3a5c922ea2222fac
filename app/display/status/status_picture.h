// Draws what the robot's display says, on a screen of any size.
#pragma once

#include "app/display/status/status_view.h"
#include "common/picture/framebuffer/framebuffer.h"

// Shows the view on the screen, turned clockwise by so many quarters.
bool status_picture_show(Framebuffer *screen, const StatusView *view, int quarters, Error *error);

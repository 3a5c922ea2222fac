// From a camera's frame, in any format, to pixels.
#pragma once

#include "vision/camera.h"

// Fills a new picture, which does not depend on the frame. After a failure it is zeroed.
bool frame_to_picture(const Frame *frame, Picture *picture, Error *error);

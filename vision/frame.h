// From a camera's frame, in any format, to pixels.
#pragma once

#include "vision/camera.h"

// Fills a new picture, which does not depend on the frame. After a failure it is zeroed.
bool frame_to_picture(const Frame *frame, Picture *picture, Error *error);
// Of the first plane, without padding. 0 for MJPEG.
size_t frame_row_bytes(const Frame *frame);

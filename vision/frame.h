// From a camera's frame, in any format, to pixels.
#pragma once

#include "vision/camera.h"

// Fills a new picture, which does not depend on the frame. After a failure it is zeroed.
bool frame_to_picture(const Frame *frame, Picture *picture, Error *error);
// A frame that shows the picture's own pixels, and lasts as long as they do.
Frame frame_of_picture(const Picture *picture, int64_t exposure_start_ns);
// The mean of all channels of all pixels, from 0 to 255.
double frame_mean_level(const Picture *picture);
// Of the first plane, without padding. 0 for MJPEG.
size_t frame_row_bytes(const Frame *frame);

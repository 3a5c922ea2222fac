// Conversion between a camera's frames, in any pixel format, and RGB pictures.
#pragma once

#include "vision/camera.h"

// Converts the frame into a new picture, which does not depend on the frame and which the caller
// releases. On failure it returns false and leaves the picture zeroed.
bool frame_to_picture(const Frame *frame, Picture *picture, Error *error);
// Fills a new picture, which the caller releases, from the camera's first frame after that time.
bool frame_take_picture(Camera *camera, int64_t time_ns, Picture *picture, Error *error);
// Returns a frame that points at the picture's pixels. The picture must outlive it.
Frame frame_of_picture(const Picture *picture, int64_t exposure_start_ns);
// Returns the mean of all channels of all pixels, from 0 to 255.
double frame_mean_level(const Picture *picture);
// Returns the bytes in a row of the frame's first plane, without padding; 0 for MJPEG.
size_t frame_row_bytes(const Frame *frame);

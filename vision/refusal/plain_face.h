// An outlier test for plain faces, which are faces of one colour. It needs no colour model.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/readings.h"

// Checks each frame that has only one colour in `seen`. If two or more of its stickers are clearly
// of a deeper colour than the median, it marks them as doubtful. Returns whether it marked any.
bool plain_face_mark_outliers(const Readings *readings, const Cube *seen, bool *doubtful);

// A check of plain faces that needs no colour model.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/readings.h"

// Marks the stickers of a frame that the cube says is of one colour, if two or more of them are
// clearly of a deeper one. Returns whether there are any.
bool spots_mark(const Readings *readings, const Cube *seen, bool *doubtful);

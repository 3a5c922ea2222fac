// The firmware's images: one file for each chip, which `make firmware` builds and the package has.
#pragma once

#include "common/rig/devices/boards.h"

#include <stddef.h>

// Returns the image for a board of this model, with this id, and sets `size`. The caller frees it.
// It comes from the folder that FOURFOLD_FIRMWARE names, or else from beside the program. Returns
// NULL if there is none, or if it is not for this version of the program.
uint8_t *image_load(const BoardModel *model, int id, size_t *size, Error *error);
// Writes a board's id into an image. Fails unless the image has this program's protocol.
bool image_set_id(uint8_t *image, size_t size, int id, Error *error);

// The tiles of a HEIF file's image. Debian 12's libheif decodes a grid of tiles only as a whole,
// and gives no way to reach the tiles, which cameras mark as hidden.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HEIF_TILES_MAX = 4096 };

// Clears the hidden flag of every item in the file's bytes, so that libheif offers it as an image.
void heif_tiles_unhide(uint8_t *bytes, size_t size);
// Fills `tiles` with the items that an image is made of, row by row. Returns their number, or 0 if
// there are none or too many.
size_t heif_tiles_list(uint8_t *bytes, size_t size, uint32_t image, uint32_t tiles[HEIF_TILES_MAX]);

// Makes JPEGs, as a camera would.
#pragma once

#include "common/picture/picture.h"

// For free(). Without its Huffman tables it is what many USB cameras send as MJPEG.
uint8_t *jpeg_of(const Picture *picture, bool with_tables, size_t *size);

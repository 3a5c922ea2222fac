// The HEVC images of a HEIC file, decoded with libde265.
#pragma once

#include "common/picture/decoders/decoding.h"
#include "common/picture/decoders/heif/items.h"

// Decodes the primary image from its tiles, a tile at a time, and takes its orientation.
bool hevc_decode(Decoding *decoding, const HeifItems *items, const uint32_t *tiles, size_t count,
                 Error *error);

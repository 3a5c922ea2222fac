// How a HEIF file's primary image is to be displayed: its size, crop, orientation and colours.
#pragma once

#include "common/picture/decoders/heif/items.h"
#include "common/picture/picture.h"

typedef struct {
    bool is_known;
    int matrix; // its code in ITU-T H.273
    bool is_full_range;
} HeifColours;

typedef struct {
    uint32_t stored_width, stored_height;
    uint32_t left, top, width, height; // the part of the stored image that is shown
    bool is_mirrored; // as in a Decoding
    int quarters;
    HeifColours colours;
} HeifDisplay;

// Returns what the properties of the primary image say. Its colours may be given by a tile instead.
HeifDisplay heif_display_read(const HeifItems *items, uint32_t tile);
// Converts a picture whose channels are Y, Cb and Cr to RGB, in place.
void heif_colours_to_rgb(HeifColours colours, Picture *picture);

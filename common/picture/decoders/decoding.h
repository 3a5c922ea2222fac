// What the decoders of all picture formats share. A decoder hands its pixels over a row at a time,
// and a large picture is shrunk as they come, so that it is never in memory at its full size.
#pragma once

#include "common/picture/picture.h"

#include <stdio.h>

enum {
    PICTURE_PIXELS_MAX = 64 * 1000 * 1000,
    PICTURE_SIDE_MAX = 32000,
    PICTURE_BYTES_MAX = 64 << 20, // of a file that must be in memory whole
};

// It starts zeroed, but for its first two members. End it with decoding_release.
typedef struct {
    FILE *stream;
    int wanted_side;
    int orientation; // EXIF's code from 1 to 8, or 0
    int width, height; // of the pixels that are handed over
    int shrink; // so many of them in a row, and in a column, make one pixel of the picture
    uint16_t *sums; // for each channel of each pixel of the picture, if it is shrunk
    Picture picture;
    bool is_alone;
} Decoding;

// Returns false if a picture of this size is past the limits.
bool decoding_check_size(uint64_t width, uint64_t height, Error *error);
// Returns the whole factor by which a picture of this size is shrunk.
int decoding_shrink_for(const Decoding *decoding, int width, int height);
// Waits until no other thread has such a decoding. It is for a decoder that needs much memory.
void decoding_run_alone(Decoding *decoding);
// Returns the whole file, which the caller frees, and sets `size`. Returns NULL if it fails.
uint8_t *decoding_read_all(Decoding *decoding, size_t *size, Error *error);
// Checks the size of the pixels to come, and makes room for them.
bool decoding_begin(Decoding *decoding, uint64_t width, uint64_t height, Error *error);
// Takes `count` pixels of row `y`: those at `x`, `x + step` and so on. Rows may come in any order.
void decoding_add(Decoding *decoding, int x, int step, int y, const uint8_t *rgb, int count);
// Takes the orientation from EXIF data, which may start with the six bytes that JPEG puts first.
void decoding_read_exif(Decoding *decoding, const uint8_t *bytes, size_t size);
// Fills `picture` with the upright result. The caller ends it with picture_release.
bool decoding_finish(Decoding *decoding, Picture *picture, Error *error);
// Frees what the decoding holds. The stream stays open.
void decoding_release(Decoding *decoding);

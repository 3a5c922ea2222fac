// What the decoders of all picture formats share. A decoder hands its pixels over a row at a time,
// and a large picture is shrunk as they come, so that it is never in memory at its full size.
#pragma once

#include "common/picture/picture.h"

#include <stdio.h>

// What to do about a damaged file. It ends each such message.
#define DAMAGED_FILE_ADVICE "copy the file again, or take the photo again"

enum {
    PICTURE_PIXELS_MAX = 64 * 1000 * 1000,
    PICTURE_SIDE_MAX = 32000,
    PICTURE_BYTES_MAX = 128 << 20, // of a file that must be in memory whole
};

// It starts zeroed, but for its first two members. End it with decoding_release.
typedef struct {
    FILE *stream;
    int wanted_side;
    bool is_mirrored; // to be upright, the picture is mirrored left to right if this is set,
    int quarters; // and then turned clockwise
    int width, height; // of the pixels that are handed over
    int shrink; // so many of them in a row, and in a column, make one pixel of the picture
    uint16_t *sums; // for each channel of each pixel of the picture, if it is shrunk
    Picture picture;
    bool is_alone;
} Decoding;

// Records that a file of the named format is damaged, and returns false.
bool decoding_fail_as_damaged(const char *format, Error *error);
// Returns false if a picture of this size is past the limits.
bool decoding_check_size(uint64_t width, uint64_t height, Error *error);
// Returns the whole factor by which a picture of this size is shrunk.
int decoding_shrink_for(const Decoding *decoding, int width, int height);
// Waits until no other thread has such a decoding. It is for a decoder that needs much memory.
void decoding_run_alone(Decoding *decoding);
// Returns the bytes in a file, or 0 if that fails, and moves its stream to the start.
size_t decoding_file_size(FILE *stream);
// Returns the whole file, which the caller frees, and sets `size`. Returns NULL if it fails.
uint8_t *decoding_read_all(Decoding *decoding, size_t *size, Error *error);
// Checks the size of the pixels to come, and makes room for them.
bool decoding_begin(Decoding *decoding, uint64_t width, uint64_t height, Error *error);
// Takes `count` pixels of row `y`: those at `x`, `x + step` and so on. Rows may come in any order.
void decoding_add(Decoding *decoding, int x, int step, int y, const uint8_t *rgb, int count);
// Takes the orientation from EXIF data, which may start with the six bytes that JPEG puts first.
// Returns whether the data has one.
bool decoding_read_exif(Decoding *decoding, const uint8_t *bytes, size_t size);
// Returns the picture of all the pixels, before it is turned. The decoding keeps it, and takes no
// more pixels.
Picture *decoding_pixels(Decoding *decoding);
// Fills `upright` with the turned picture. The caller ends it with picture_release.
bool decoding_finish(Decoding *decoding, Picture *upright, Error *error);
// Frees what the decoding holds. The stream stays open.
void decoding_release(Decoding *decoding);

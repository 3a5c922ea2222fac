// Decodes Windows bitmaps: those with a palette, which may be run-length coded, and those with 16,
// 24 or 32 bits a pixel.
#include "common/base/memory.h"
#include "common/picture/decoders/formats.h"

#include <string.h>

// Offsets in the file. The masks follow the shortest info header, and are part of the longer ones.
enum {
    PIXELS_AT = 10,
    INFO_AT = 14,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    BITS_AT = 28,
    COMPRESSION_AT = 30,
    MASKS_AT = 54,
    INFO_SIZE_MAX = 124,
};
enum { COMPRESSION_NONE, COMPRESSION_RUNS_8, COMPRESSION_RUNS_4, COMPRESSION_MASKS };
// In run-length coding, a run of no pixels is followed by one of these, or by a count of pixels
// that are given one by one.
enum { ESCAPE_END_OF_ROW, ESCAPE_END_OF_PICTURE, ESCAPE_JUMP };
enum { PALETTE_MAX = 256 };

typedef struct {
    unsigned bits; // for each pixel
    bool has_runs;
    uint32_t masks[3]; // of red, green and blue, above 8 bits
    const uint8_t *palette; // blue, green, red and a spare byte for each colour, up to 8 bits
} BmpLayout;

// Where run-length coding goes on, which after a jump may be in a later row.
typedef struct {
    size_t x;
    int y;
} RunPlace;

static uint32_t little_endian(const uint8_t *bytes, unsigned count)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < count; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

static bool read_layout(const uint8_t *head, BmpLayout *layout, Error *error)
{
    const uint32_t info_size = little_endian(head + INFO_AT, 4);
    const uint32_t compression = little_endian(head + COMPRESSION_AT, 4);
    const unsigned bits = layout->bits = little_endian(head + BITS_AT, 2);
    layout->has_runs = (compression == COMPRESSION_RUNS_8 && bits == 8) ||
                       (compression == COMPRESSION_RUNS_4 && bits == 4);
    bool is_known =
        info_size >= MASKS_AT - INFO_AT && info_size <= INFO_SIZE_MAX &&
        (bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32) &&
        (compression == COMPRESSION_NONE || compression == COMPRESSION_MASKS || layout->has_runs);
    for (size_t channel = 0; channel < 3; channel++) {
        layout->masks[channel] = compression == COMPRESSION_MASKS
                                     ? little_endian(head + MASKS_AT + 4 * channel, 4)
                                 : bits == 16 ? 0x7c00U >> 5 * channel
                                              : 0xff0000U >> 8 * channel;
        is_known &= layout->masks[channel] != 0;
    }
    if (!is_known)
        return FAIL(error, ERROR_INPUT,
                    "cannot read this BMP: it is of a rare kind; save it as a PNG");
    layout->palette = head + INFO_AT + info_size;
    return true;
}

static void convert_pixel(const BmpLayout *layout, const uint8_t *row, size_t x, uint8_t rgb[3])
{
    const unsigned bits = layout->bits;
    const uint8_t *bytes = row + x * bits / 8;
    if (bits <= 8) {
        const size_t index = *bytes >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
        for (size_t channel = 0; channel < 3; channel++)
            rgb[channel] = layout->palette[4 * index + 2 - channel];
        return;
    }
    const uint32_t value = little_endian(bytes, bits / 8);
    for (int channel = 0; channel < 3; channel++) {
        const int shift = __builtin_ctz(layout->masks[channel]);
        const uint32_t most = layout->masks[channel] >> shift;
        const uint64_t level = value >> shift & most;
        rgb[channel] = (uint8_t)(most == 255 ? level : 255 * level / most);
    }
}

// Puts a run into a row. Its pixels all come from the byte `value`, or from the stream if that is
// negative. With 4 bits, a byte has two pixels, the first in its high half.
static void put_run(FILE *stream, unsigned bits, int count, int value, uint8_t *row, size_t width,
                    size_t *x)
{
    for (int i = 0, byte = value; i < count; i++, ++*x) {
        if (value < 0 && (bits == 8 || i % 2 == 0))
            byte = getc_unlocked(stream);
        if (*x < width && bits == 8)
            row[*x] = (uint8_t)byte;
        else if (*x < width)
            row[*x / 2] |= (uint8_t)(((uint8_t)byte >> (i % 2 ? 0 : 4) & 15) << (*x % 2 ? 0 : 4));
    }
    if (value < 0 && ((unsigned)count * bits + 7) / 8 % 2)
        getc_unlocked(stream); // padding
}

// Expands the runs of row `y` into a zeroed row. Returns false if the file ends first.
static bool read_runs(const Decoding *decoding, unsigned bits, int y, RunPlace *place, uint8_t *row)
{
    FILE *stream = decoding->stream;
    const size_t width = (size_t)decoding->width;
    while (place->y == y && !feof(stream) && !ferror(stream)) {
        const int count = getc_unlocked(stream);
        const int value = getc_unlocked(stream);
        if (count > 0) {
            put_run(stream, bits, count, value, row, width, &place->x);
        } else if (value > ESCAPE_JUMP) {
            put_run(stream, bits, value, -1, row, width, &place->x);
        } else if (value == ESCAPE_JUMP) {
            place->x += (uint8_t)getc_unlocked(stream);
            place->y += (uint8_t)getc_unlocked(stream);
        } else {
            *place = (RunPlace){0, value == ESCAPE_END_OF_ROW ? y + 1 : decoding->height};
        }
    }
    return !feof(stream) && !ferror(stream);
}

bool bmp_file_decode(Decoding *decoding, Error *error)
{
    uint8_t head[INFO_AT + INFO_SIZE_MAX + 4 * PALETTE_MAX] = {0};
    BmpLayout layout;
    if (fread(head, 1, sizeof head, decoding->stream) < MASKS_AT)
        return decoding_fail_as_damaged("BMP", error);
    // Rows run upwards, unless the height is negative.
    const int64_t height = (int32_t)little_endian(head + HEIGHT_AT, 4);
    if (!read_layout(head, &layout, error) ||
        !decoding_begin(decoding, little_endian(head + WIDTH_AT, 4), (uint64_t)llabs(height),
                        error))
        return false;
    const size_t width = (size_t)decoding->width;
    const size_t stride = (width * layout.bits + 31) / 32 * 4;
    uint8_t *row = memory_new(stride + 3 * width, 1, error);
    if (!row)
        return false;
    uint8_t *rgb = row + stride;
    bool ok = fseek(decoding->stream, (int32_t)little_endian(head + PIXELS_AT, 4), SEEK_SET) == 0;
    RunPlace place = {0};
    for (int y = 0; ok && y < decoding->height; y++) {
        ok = layout.has_runs ? read_runs(decoding, layout.bits, y, &place, memset(row, 0, stride))
                             : fread(row, stride, 1, decoding->stream) == 1;
        for (size_t x = 0; x < width; x++)
            convert_pixel(&layout, row, x, rgb + 3 * x);
        decoding_add(decoding, 0, 1, height < 0 ? y : decoding->height - 1 - y, rgb, (int)width);
    }
    free(row);
    return ok || decoding_fail_as_damaged("BMP", error);
}

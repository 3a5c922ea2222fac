// Decodes Windows bitmaps: those with a palette, and those with 16, 24 or 32 bits a pixel.
#include "common/base/memory.h"
#include "common/picture/decoders/formats.h"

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
enum { COMPRESSION_NONE = 0, COMPRESSION_MASKS = 3, PALETTE_MAX = 256 };

typedef struct {
    unsigned bits; // for each pixel
    uint32_t masks[3]; // of red, green and blue, above 8 bits
    const uint8_t *palette; // blue, green, red and a spare byte for each colour, up to 8 bits
} BmpLayout;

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
    bool is_known =
        info_size >= MASKS_AT - INFO_AT && info_size <= INFO_SIZE_MAX &&
        (bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32) &&
        (compression == COMPRESSION_NONE || compression == COMPRESSION_MASKS);
    for (size_t channel = 0; channel < 3; channel++) {
        layout->masks[channel] = compression == COMPRESSION_MASKS
                                     ? little_endian(head + MASKS_AT + 4 * channel, 4)
                                 : bits == 16 ? 0x7c00U >> 5 * channel
                                              : 0xff0000U >> 8 * channel;
        is_known &= layout->masks[channel] != 0;
    }
    if (!is_known)
        return FAIL(error, ERROR_INPUT,
                    "cannot read this BMP: it is compressed, or of a rare kind; save it as a PNG");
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

bool bmp_file_decode(Decoding *decoding, Error *error)
{
    uint8_t head[INFO_AT + INFO_SIZE_MAX + 4 * PALETTE_MAX] = {0};
    BmpLayout layout;
    if (fread(head, 1, sizeof head, decoding->stream) < MASKS_AT)
        return FAIL(error, ERROR_INPUT, "cannot read this BMP: it is cut short");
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
    for (int y = 0; ok && y < decoding->height; y++) {
        ok = fread(row, stride, 1, decoding->stream) == 1;
        for (size_t x = 0; x < width; x++)
            convert_pixel(&layout, row, x, rgb + 3 * x);
        decoding_add(decoding, 0, 1, height < 0 ? y : decoding->height - 1 - y, rgb, (int)width);
    }
    free(row);
    return ok || FAIL(error, ERROR_INPUT, "cannot read this BMP: it is cut short");
}

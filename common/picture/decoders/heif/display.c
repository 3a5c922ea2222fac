// Reads the properties "ispe", "clap", "irot", "imir" and "colr".
#include "common/picture/decoders/heif/display.h"

#include <string.h>

// Any other matrix is taken for that of BT.601. With none, the channels are green, blue and red.
enum { MATRIX_NONE = 0, MATRIX_BT709 = 1, MATRIX_BT2020 = 9 };

static double take_fraction(ByteSpan *span)
{
    const int32_t above = (int32_t)span_take_number(span, 4);
    const uint64_t below = span_take_number(span, 4);
    return below ? above / (double)below : 0;
}

// The "clean aperture" has a size, and the offset of its middle from that of the image.
static void read_crop(ByteSpan contents, HeifDisplay *display)
{
    const double width = take_fraction(&contents);
    const double height = take_fraction(&contents);
    const double left = (display->stored_width - width) / 2 + take_fraction(&contents);
    const double top = (display->stored_height - height) / 2 + take_fraction(&contents);
    if (width < 1 || height < 1 || left < 0 || top < 0 || left + width > display->stored_width ||
        top + height > display->stored_height)
        return;
    display->left = (uint32_t)left;
    display->top = (uint32_t)top;
    display->width = (uint32_t)width;
    display->height = (uint32_t)height;
}

static void read_colours(const char *type, ByteSpan contents, HeifColours *colours)
{
    if (strcmp(type, "colr") == 0 && contents.size >= 11 && memcmp(contents.bytes, "nclx", 4) == 0)
        *colours = (HeifColours){true, contents.bytes[9], contents.bytes[10] >> 7};
}

HeifDisplay heif_display_read(const HeifItems *items, uint32_t tile)
{
    HeifDisplay display = {0};
    ByteSpan contents = heif_items_find(items, items->primary, "ispe");
    span_take_bytes(&contents, 4); // its version and flags
    display.width = display.stored_width = (uint32_t)span_take_number(&contents, 4);
    display.height = display.stored_height = (uint32_t)span_take_number(&contents, 4);
    char type[5];
    for (size_t i = 0; heif_items_property(items, items->primary, i, type, &contents); i++) {
        const int value = contents.size ? *contents.bytes : 0;
        read_colours(type, contents, &display.colours);
        if (strcmp(type, "clap") == 0 && !display.quarters && !display.is_mirrored)
            read_crop(contents, &display);
        if (strcmp(type, "irot") == 0) // anticlockwise
            display.quarters = (display.quarters + 4 - value % 4) % 4;
        if (strcmp(type, "imir") == 0) { // 0 swaps top and bottom, and 1 left and right
            display.is_mirrored = !display.is_mirrored;
            display.quarters = ((value % 2 ? 4 : 6) - display.quarters) % 4;
        }
    }
    for (size_t i = 0; heif_items_property(items, tile, i, type, &contents); i++)
        read_colours(type, contents, &display.colours);
    return display;
}

static uint8_t to_level(float value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value + 0.5F);
}

void heif_colours_to_rgb(HeifColours colours, Picture *picture)
{
    const int matrix = colours.matrix;
    // The shares of red and of blue in Y.
    const float reds = matrix == MATRIX_BT709    ? 0.2126F
                       : matrix == MATRIX_BT2020 ? 0.2627F
                                                 : 0.299F;
    const float blues = matrix == MATRIX_BT709    ? 0.0722F
                        : matrix == MATRIX_BT2020 ? 0.0593F
                                                  : 0.114F;
    const float black = colours.is_full_range ? 0 : 16;
    const float gain = colours.is_full_range ? 1 : 255.0F / 219;
    const float chroma_gain = colours.is_full_range ? 2 : 2 * 255.0F / 224;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            uint8_t *pixel = picture_at(picture, x, y);
            const float luma = gain * ((float)pixel[0] - black);
            float red = gain * ((float)pixel[2] - black);
            float blue = gain * ((float)pixel[1] - black);
            float green = luma;
            if (matrix != MATRIX_NONE) {
                red = luma + chroma_gain * (1 - reds) * (float)(pixel[2] - 128);
                blue = luma + chroma_gain * (1 - blues) * (float)(pixel[1] - 128);
                green = (luma - reds * red - blues * blue) / (1 - reds - blues);
            }
            pixel[0] = to_level(red);
            pixel[1] = to_level(green);
            pixel[2] = to_level(blue);
        }
}

// Feeds each tile to libde265, and hands its pixels over as Y, Cb and Cr. They become RGB only once
// the picture has been shrunk.
#include "common/picture/decoders/heif/hevc.h"

#include "common/base/memory.h"
#include "common/picture/decoders/heif/display.h"

#include <libde265/de265.h>
#include <string.h>
#include <sys/param.h>

enum {
    SMALL_TILES_LEAST = 16, // with fewer tiles, each may need much memory
    PLANES_BYTES_MAX = 100 << 20,
    ROW_ALIGNMENT = 64,
};

// The planes that a pass over a tile keeps, as bits. A tile whose planes need too much memory gets
// a pass for its luma and one for its chroma. Each pass adds to the sums of the shrunk picture.
enum { KEEP_LUMA = 1, KEEP_CHROMA = 6, KEEP_ALL = 7 };

typedef struct {
    Decoding *decoding;
    const HeifItems *items;
    HeifDisplay display;
    uint8_t *row;
    int left, top; // of the present tile, in the stored image
    int width, height; // of the present tile, once it is decoded
    int kept;
    uint8_t *planes;
    size_t planes_bytes;
} TileReader;

// Returns the bytes of all the kept planes. A plane that is not kept has a stride of 0, so that all
// its rows fall on one.
static size_t lay_out_planes(const struct de265_image_spec *size, const struct de265_image *image,
                             int kept, size_t starts[3], size_t strides[3])
{
    const enum de265_chroma chroma = de265_get_chroma_format(image);
    size_t total = 0;
    for (int plane = 0; plane < 3; plane++) {
        const int columns = size->width >> (plane && chroma != de265_chroma_444);
        const int rows = size->height >> (plane && chroma == de265_chroma_420);
        const size_t row_bytes = (size_t)roundup(columns + 1, ROW_ALIGNMENT)
                                 << (de265_get_bits_per_pixel(image, plane) > 8);
        starts[plane] = total;
        strides[plane] =
            kept >> plane & 1 && (!plane || chroma != de265_chroma_mono) ? row_bytes : 0;
        total += strides[plane] * (size_t)rows + 2 * row_bytes; // vector code reads past the end
    }
    return total;
}

// Gives libde265 memory for one picture within the limits, whatever the coded data may claim.
static int give_planes(de265_decoder_context *decoder, struct de265_image_spec *size,
                       struct de265_image *image, void *context)
{
    (void)decoder;
    TileReader *reader = context;
    Error ignored;
    size_t starts[3];
    size_t strides[3];
    if (reader->planes ||
        !decoding_check_size((uint64_t)size->width, (uint64_t)size->height, &ignored))
        return false;
    if (reader->kept == KEEP_ALL && reader->decoding->shrink > 1 &&
        lay_out_planes(size, image, KEEP_ALL, starts, strides) > PLANES_BYTES_MAX)
        reader->kept = KEEP_LUMA;
    reader->planes_bytes = lay_out_planes(size, image, reader->kept, starts, strides);
    reader->planes = memory_new_huge(reader->planes_bytes, &ignored);
    for (int plane = 0; reader->planes && plane < 3; plane++)
        de265_set_image_plane(image, plane, reader->planes + starts[plane], (int)strides[plane],
                              NULL);
    return reader->planes != NULL;
}

// The planes are freed after the decoder.
static void leave_planes(de265_decoder_context *decoder, struct de265_image *image, void *context)
{
    (void)decoder;
    (void)image;
    (void)context;
}

// Takes one NAL unit, which follows its length, from the span.
static void push_unit(de265_decoder_context *decoder, ByteSpan *span, size_t length_width)
{
    const ByteSpan unit = span_take_bytes(span, span_take_number(span, length_width));
    if (unit.size)
        de265_push_NAL(decoder, unit.bytes, (int)unit.size, 0, NULL);
}

// The property "hvcC" ends with lists of the units that hold the decoder's settings.
static bool push_tile(de265_decoder_context *decoder, const HeifItems *items, uint32_t tile,
                      Error *error)
{
    ByteSpan settings = heif_items_find(items, tile, "hvcC");
    span_take_bytes(&settings, 21);
    const size_t length_width = 1 + (span_take_number(&settings, 1) & 3);
    for (uint64_t lists = span_take_number(&settings, 1); lists > 0; lists--)
        for (uint64_t units = span_take_number(&settings, 3) & 0xffff; units > 0; units--)
            push_unit(decoder, &settings, 2);
    size_t size = 0;
    uint8_t *data = heif_items_data(items, tile, &size, error);
    if (!data)
        return false;
    for (ByteSpan units = {data, size}; units.size;)
        push_unit(decoder, &units, length_width);
    free(data);
    de265_flush_data(decoder);
    return true;
}

// Fills one channel of `count` pixels from a row of a plane, starting at the tile's column `first`.
static void copy_channel(const struct de265_image *image, int plane, int y, int first, int count,
                         uint8_t *pixels)
{
    const enum de265_chroma chroma = de265_get_chroma_format(image);
    const bool is_grey = plane && chroma == de265_chroma_mono;
    const int extra_bits = de265_get_bits_per_pixel(image, plane) - 8;
    const int halved = plane && chroma != de265_chroma_444;
    int stride = 0;
    const uint8_t *narrow = de265_get_image_plane(image, plane, &stride);
    if (!is_grey)
        narrow += (ptrdiff_t)stride * (y >> (plane && chroma == de265_chroma_420));
    const uint16_t *wide = (const void *)narrow;
    for (int x = first; x < first + count; x++, pixels += 3)
        pixels[plane] = (uint8_t)(is_grey          ? 128
                                  : extra_bits > 0 ? wide[x >> halved] >> extra_bits
                                                   : narrow[x >> halved]);
}

// Hands over the kept planes of the part of a tile that is shown.
static void add_image(TileReader *reader, const struct de265_image *image)
{
    Decoding *decoding = reader->decoding;
    reader->width = de265_get_image_width(image, 0);
    reader->height = de265_get_image_height(image, 0);
    if (!reader->display.colours.is_known)
        reader->display.colours = (HeifColours){true, de265_get_image_matrix_coefficients(image),
                                                de265_get_image_full_range_flag(image)};
    const int left = reader->left - (int)reader->display.left; // in the picture
    const int top = reader->top - (int)reader->display.top;
    const int x = MAX(left, 0);
    const int count = MIN(left + reader->width, decoding->width) - x;
    memset(reader->row, 0, 3 * (size_t)decoding->width);
    for (int y = MAX(top, 0); count > 0 && y < MIN(top + reader->height, decoding->height); y++) {
        for (int plane = 0; plane < 3; plane++)
            if (reader->kept >> plane & 1)
                copy_channel(image, plane, y - top, x - left, count, reader->row);
        decoding_add(decoding, x, 1, y, reader->row, count);
    }
}

static bool run_pass(TileReader *reader, uint32_t tile, int kept, Error *error)
{
    de265_decoder_context *decoder = de265_new_decoder();
    if (!decoder)
        return FAIL(error, ERROR_FAILED, "out of memory");
    reader->kept = kept;
    reader->planes = NULL;
    de265_set_image_allocation_functions(
        decoder, &(struct de265_image_allocation){give_planes, leave_planes}, reader);
    // These filters only smooth the image a little, and SAO would need a second copy of it.
    de265_set_parameter_bool(decoder, DE265_DECODER_PARAM_DISABLE_SAO, true);
    de265_set_parameter_bool(decoder, DE265_DECODER_PARAM_DISABLE_DEBLOCKING,
                             reader->decoding->shrink > 1);
    bool ok = push_tile(decoder, reader->items, tile, error);
    for (int more = ok; more && !de265_peek_next_picture(decoder);)
        if (de265_decode(decoder, &more) != DE265_OK)
            break;
    const struct de265_image *image = de265_peek_next_picture(decoder);
    if (ok && image && reader->planes)
        add_image(reader, image);
    else
        ok = ok && decoding_fail_as_damaged("HEIC", error);
    de265_free_decoder(decoder);
    memory_free_huge(reader->planes, reader->planes_bytes);
    return ok;
}

static bool add_tiles(TileReader *reader, const uint32_t *tiles, size_t count, Error *error)
{
    for (size_t i = 0; reader->top < (int)reader->display.stored_height; i++) {
        if (i == count)
            return decoding_fail_as_damaged("HEIC", error);
        if (!run_pass(reader, tiles[i], KEEP_ALL, error) ||
            (reader->kept == KEEP_LUMA && !run_pass(reader, tiles[i], KEEP_CHROMA, error)))
            return false;
        reader->left += reader->width;
        if (reader->left >= (int)reader->display.stored_width) {
            reader->left = 0;
            reader->top += reader->height;
        }
    }
    return true;
}

bool hevc_decode(Decoding *decoding, const HeifItems *items, const uint32_t *tiles, size_t count,
                 Error *error)
{
    if (count < SMALL_TILES_LEAST)
        decoding_run_alone(decoding);
    const HeifDisplay display = heif_display_read(items, tiles[0]);
    if (!decoding_check_size(display.stored_width, display.stored_height, error) ||
        !decoding_begin(decoding, display.width, display.height, error))
        return false;
    decoding->is_mirrored = display.is_mirrored;
    decoding->quarters = display.quarters;
    TileReader reader = {.decoding = decoding,
                         .items = items,
                         .display = display,
                         .row = memory_new(display.width, 3, error)};
    const bool ok = reader.row && add_tiles(&reader, tiles, count, error);
    free(reader.row);
    if (ok)
        heif_colours_to_rgb(reader.display.colours, decoding_pixels(decoding));
    return ok;
}

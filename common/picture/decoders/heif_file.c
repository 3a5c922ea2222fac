// Decodes HEIF files with libheif. The library is loaded on first use, since it and its codecs
// would add a fifth to the start-up time of every command.
#include "common/base/memory.h"
#include "common/picture/decoders/formats.h"
#include "common/picture/decoders/heif_tiles.h"

#include <dlfcn.h>
#include <libheif/heif.h>

// A larger picture is decoded a tile at a time. libheif then does not turn it, but cameras write
// the same turn into the EXIF data.
enum { WHOLE_PIXELS_MAX = 16 * 1000 * 1000 };

// The library's handle. Only a decoding that runs alone touches it.
static void *library;

// The library's function of that name.
#define HEIF(function) ((__typeof__(&(heif_##function)))dlsym(library, "heif_" #function))

static bool check(struct heif_error result, Error *error)
{
    return result.code == heif_error_Ok ||
           FAIL(error, ERROR_INPUT, "cannot read this HEIC: %s", result.message);
}

static bool load_library(Error *error)
{
    if (library)
        return true;
    library = dlopen("libheif.so.1", RTLD_NOW);
    if (!library)
        return FAIL(error, ERROR_FAILED, "cannot read HEIC (%s); install the package libheif1",
                    dlerror());
    return check(HEIF(init)(NULL), error);
}

// The data starts with four bytes that give the offset of its TIFF header.
static void read_exif(Decoding *decoding, const struct heif_image_handle *handle)
{
    heif_item_id id = 0;
    if (HEIF(image_handle_get_list_of_metadata_block_IDs)(handle, "Exif", &id, 1) < 1)
        return;
    const size_t size = HEIF(image_handle_get_metadata_size)(handle, id);
    uint8_t *bytes = size > 4 ? malloc(size) : NULL;
    if (bytes && HEIF(image_handle_get_metadata)(handle, id, bytes).code == heif_error_Ok) {
        const size_t start = 4 + (size_t)(bytes[2] << 8 | bytes[3]);
        if (start < size)
            decoding_read_exif(decoding, bytes + start, size - start);
    }
    free(bytes);
}

static int least_of(int one, int other)
{
    return one < other ? one : other;
}

// Hands over an image that has a plane for each of red, green and blue, as far as it lies inside
// the picture.
static bool add_planes(Decoding *decoding, const struct heif_image *image, int left, int top,
                       Error *error)
{
    const int width =
        least_of(HEIF(image_get_width)(image, heif_channel_R), decoding->width - left);
    const int height =
        least_of(HEIF(image_get_height)(image, heif_channel_R), decoding->height - top);
    const int extra_bits = HEIF(image_get_bits_per_pixel_range)(image, heif_channel_R) - 8;
    const enum heif_channel channels[] = {heif_channel_R, heif_channel_G, heif_channel_B};
    const uint8_t *planes[3];
    int strides[3];
    for (int i = 0; i < 3; i++)
        planes[i] = HEIF(image_get_plane_readonly)(image, channels[i], &strides[i]);
    if (!planes[0] || !planes[1] || !planes[2] || width < 1 || extra_bits < 0)
        return FAIL(error, ERROR_INPUT, "cannot read this HEIC: a part of it is missing");
    uint8_t *row = memory_new((size_t)width, 3, error);
    for (int y = 0; row && y < height; y++) {
        for (int i = 0; i < 3; i++) {
            const uint8_t *narrow = planes[i] + (size_t)y * (size_t)strides[i];
            const uint16_t *wide = (const void *)narrow;
            for (int x = 0; x < width; x++)
                row[3 * x + i] = (uint8_t)(extra_bits ? wide[x] >> extra_bits : narrow[x]);
        }
        decoding_add(decoding, left, 1, top + y, row, width);
    }
    const bool ok = row != NULL;
    free(row);
    return ok;
}

// Hands over an image as the part of the picture that starts at `left` and `top`, or as all of it
// if the decoding has not begun. It asks for planes, since interleaved pixels would be one more
// copy.
static bool add_image(Decoding *decoding, const struct heif_image_handle *handle, int left, int top,
                      Error *error)
{
    struct heif_image *image = NULL;
    if (!check(HEIF(decode_image)(handle, &image, heif_colorspace_RGB, heif_chroma_444, NULL),
               error))
        return false;
    const bool ok =
        (decoding->width ||
         decoding_begin(decoding, (uint64_t)HEIF(image_get_width)(image, heif_channel_R),
                        (uint64_t)HEIF(image_get_height)(image, heif_channel_R), error)) &&
        add_planes(decoding, image, left, top, error);
    HEIF(image_release)(image);
    return ok;
}

// Gives the size of an image as it is stored. Returns false if that is past the limits.
static bool get_size(const struct heif_image_handle *handle, int *width, int *height, Error *error)
{
    *width = HEIF(image_handle_get_ispe_width)(handle);
    *height = HEIF(image_handle_get_ispe_height)(handle);
    return decoding_check_size((uint64_t)*width, (uint64_t)*height, error);
}

static bool add_tiles(Decoding *decoding, struct heif_context *context, const uint32_t *tiles,
                      size_t count, Error *error)
{
    int left = 0;
    int top = 0;
    for (size_t i = 0; i < count && top < decoding->height; i++) {
        struct heif_image_handle *tile = NULL;
        int width = 0;
        int height = 0;
        const bool ok = check(HEIF(context_get_image_handle)(context, tiles[i], &tile), error) &&
                        get_size(tile, &width, &height, error) &&
                        add_image(decoding, tile, left, top, error);
        HEIF(image_handle_release)(tile);
        if (!ok)
            return false;
        left = left + width < decoding->width ? left + width : 0;
        top += left ? 0 : height;
    }
    return top >= decoding->height ||
           FAIL(error, ERROR_INPUT, "cannot read this HEIC: a part of it is missing");
}

static bool read_image(Decoding *decoding, struct heif_context *context,
                       const struct heif_image_handle *handle, uint8_t *bytes, size_t size,
                       Error *error)
{
    int width = 0;
    int height = 0;
    heif_item_id id = 0;
    if (!get_size(handle, &width, &height, error) ||
        !check(HEIF(context_get_primary_image_ID)(context, &id), error))
        return false;
    uint32_t tiles[HEIF_TILES_MAX];
    const size_t count = heif_tiles_list(bytes, size, id, tiles);
    if (width * height <= WHOLE_PIXELS_MAX || count < 2)
        return add_image(decoding, handle, 0, 0, error);
    read_exif(decoding, handle);
    return decoding_begin(decoding, (uint64_t)width, (uint64_t)height, error) &&
           add_tiles(decoding, context, tiles, count, error);
}

bool heif_file_decode(Decoding *decoding, Error *error)
{
    decoding_run_alone(decoding);
    size_t size = 0;
    uint8_t *bytes = load_library(error) ? decoding_read_all(decoding, &size, error) : NULL;
    if (!bytes)
        return false;
    heif_tiles_unhide(bytes, size);
    struct heif_context *context = HEIF(context_alloc)();
    struct heif_image_handle *handle = NULL;
    const bool ok =
        check(HEIF(context_read_from_memory_without_copy)(context, bytes, size, NULL), error) &&
        check(HEIF(context_get_primary_image_handle)(context, &handle), error) &&
        read_image(decoding, context, handle, bytes, size, error);
    HEIF(image_handle_release)(handle);
    HEIF(context_free)(context);
    free(bytes);
    return ok;
}

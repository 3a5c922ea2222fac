// Decodes HEIF files. Those that are not plain HEVC, such as AVIF, are left to libheif. It is
// loaded on first use, since it and its codecs would add a fifth to the start-up time of every
// command.
#include "common/picture/decoders/formats.h"
#include "common/picture/decoders/heif/hevc.h"

#include <dlfcn.h>
#include <libheif/heif.h>
#include <stdlib.h>

// The library's handle. Only a decoding that runs alone touches it.
static void *library;

// The library's function of that name.
#define HEIF(function) ((__typeof__(&(heif_##function)))dlsym(library, "heif_" #function))

static bool check(struct heif_error result, Error *error)
{
    return result.code == heif_error_Ok || FAIL(error, ERROR_INPUT,
                                                "cannot read this HEIF or AVIF: it is damaged, or "
                                                "of a rare kind; save it as a JPEG");
}

static bool load_library(Error *error)
{
    if (library)
        return true;
    library = dlopen("libheif.so.1", RTLD_NOW);
    if (!library)
        return FAIL(error, ERROR_FAILED, "cannot read HEIF (%s); install the package libheif1",
                    dlerror());
    return check(HEIF(init)(NULL), error);
}

static bool read_image(Decoding *decoding, const struct heif_image_handle *handle, Error *error)
{
    struct heif_image *image = NULL;
    if (!decoding_check_size((uint64_t)HEIF(image_handle_get_width)(handle),
                             (uint64_t)HEIF(image_handle_get_height)(handle), error) ||
        !check(HEIF(decode_image)(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGB,
                                  NULL),
               error))
        return false;
    const enum heif_channel all = heif_channel_interleaved;
    int stride = 0;
    const uint8_t *pixels = HEIF(image_get_plane_readonly)(image, all, &stride);
    const bool ok = decoding_begin(decoding, (uint64_t)HEIF(image_get_width)(image, all),
                                   (uint64_t)HEIF(image_get_height)(image, all), error);
    for (int y = 0; ok && y < decoding->height; y++)
        decoding_add(decoding, 0, 1, y, pixels + (ptrdiff_t)y * stride, decoding->width);
    HEIF(image_release)(image);
    return ok;
}

static bool decode_with_libheif(Decoding *decoding, Error *error)
{
    decoding_run_alone(decoding);
    size_t size = 0;
    uint8_t *bytes = load_library(error) ? decoding_read_all(decoding, &size, error) : NULL;
    if (!bytes)
        return false;
    struct heif_context *context = HEIF(context_alloc)();
    struct heif_image_handle *handle = NULL;
    const bool ok =
        check(HEIF(context_read_from_memory_without_copy)(context, bytes, size, NULL), error) &&
        check(HEIF(context_get_primary_image_handle)(context, &handle), error) &&
        read_image(decoding, handle, error);
    HEIF(image_handle_release)(handle);
    HEIF(context_free)(context);
    free(bytes);
    return ok;
}

// A camera gives the orientation both in properties and in EXIF data. Converters may copy only the
// EXIF data, which starts with the offset of its TIFF header.
static void read_exif(Decoding *decoding, const HeifItems *items)
{
    if (heif_items_find(items, items->primary, "irot").size ||
        heif_items_find(items, items->primary, "imir").size)
        return;
    Error ignored;
    ByteSpan exif = {0};
    uint8_t *data =
        heif_items_data(items, heif_items_first(items, "Exif", 0), &exif.size, &ignored);
    if (!data)
        return;
    exif.bytes = data;
    span_take_bytes(&exif, span_take_number(&exif, 4));
    decoding_read_exif(decoding, exif.bytes, exif.size);
    free(data);
}

bool heif_file_decode(Decoding *decoding, Error *error)
{
    HeifItems items;
    bool ok = heif_items_read(&items, decoding->stream, error);
    if (ok) {
        uint32_t tiles[HEIF_TILES_MAX];
        const size_t count = heif_items_tiles(&items, items.primary, tiles);
        ok = count && heif_items_find(&items, tiles[0], "hvcC").size
                 ? hevc_decode(decoding, &items, tiles, count, error)
                 : decode_with_libheif(decoding, error);
    }
    if (ok)
        read_exif(decoding, &items);
    heif_items_release(&items);
    return ok;
}

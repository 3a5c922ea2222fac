// Decodes the HEVC image of a HEIF file. libheif is not used, since it needs 400 MB for 48
// megapixels, and Debian 12's cannot decode a tile at a time.
#include "common/picture/decoders/formats.h"
#include "common/picture/decoders/heif/hevc.h"

#include <stdlib.h>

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

static bool read_image(Decoding *decoding, const HeifItems *items, Error *error)
{
    uint32_t tiles[HEIF_TILES_MAX];
    const size_t count = heif_items_tiles(items, items->primary, tiles);
    if (!count || !heif_items_find(items, tiles[0], "hvcC").size)
        return FAIL(error, ERROR_INPUT,
                    "cannot read this kind of HEIF, which may be an AVIF; save it as a JPEG");
    if (!hevc_decode(decoding, items, tiles, count, error))
        return false;
    read_exif(decoding, items);
    return true;
}

bool heif_file_decode(Decoding *decoding, Error *error)
{
    HeifItems items;
    const bool ok =
        heif_items_read(&items, decoding->stream, error) && read_image(decoding, &items, error);
    heif_items_release(&items);
    return ok;
}

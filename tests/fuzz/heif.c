// Fuzzer of the boxes of HEIF files: any bytes give tiles and a crop inside the image, or a
// refusal. The tiles are not decoded, since that is a library's work.
#include "common/picture/decoders/heif/display.h"
#include "tests/fuzz/fuzz.h"

enum { TILES_READ_MAX = 8 };

static void read_tiles(const HeifItems *items)
{
    static uint32_t tiles[HEIF_TILES_MAX];
    const size_t count = heif_items_tiles(items, items->primary, tiles);
    require(count <= HEIF_TILES_MAX);
    for (size_t i = 0; i < count && i < TILES_READ_MAX; i++) {
        const HeifDisplay display = heif_display_read(items, tiles[i]);
        require((uint64_t)display.left + display.width <= display.stored_width);
        require((uint64_t)display.top + display.height <= display.stored_height);
        require(display.quarters >= 0 && display.quarters < 4);
        Error error = {0};
        size_t size = 0;
        uint8_t *data = heif_items_data(items, tiles[i], &size, &error);
        if (data)
            require(size > 0);
        else
            require_clear(&error);
        free(data);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *stream = fmemopen((void *)bytes, size, "r");
    require(stream != NULL);
    Error error = {0};
    HeifItems items;
    if (heif_items_read(&items, stream, &error))
        read_tiles(&items);
    else
        require_clear(&error);
    heif_items_release(&items);
    fclose(stream);
    return 0;
}

// Walks the boxes of ISO 14496-12. Each has four bytes of size, four of type, and then its
// contents. The contents of those that are read here start with a version and three bytes of flags.
#include "common/picture/decoders/heif_tiles.h"

#include <stdbool.h>
#include <string.h>

enum { BOX_HEAD = 8, VERSION_AND_FLAGS = 4 };

typedef struct {
    uint8_t *bytes;
    size_t size;
} ByteSpan;

// Takes a big-endian number from the start of the span, or as much of it as there is.
static uint64_t take_number(ByteSpan *span, size_t count)
{
    uint64_t value = 0;
    for (; count && span->size; count--, span->size--)
        value = value << 8 | *span->bytes++;
    return value;
}

// Takes boxes from the span until one has the type, and sets `contents` to that one's.
static bool take_box(ByteSpan *span, const char *type, ByteSpan *contents)
{
    while (span->size >= BOX_HEAD) {
        const size_t room = span->size;
        uint64_t size = take_number(span, 4);
        const bool is_wanted = memcmp(span->bytes, type, 4) == 0;
        take_number(span, 4);
        size = size == 1 ? take_number(span, 8) : size ? size : room;
        if (size > room || size < room - span->size)
            return false;
        *contents = (ByteSpan){span->bytes, (size_t)size - (room - span->size)};
        *span = (ByteSpan){span->bytes + contents->size, span->size - contents->size};
        if (is_wanted)
            return true;
    }
    return false;
}

// Finds a box in the file's "meta" box. Returns the width in bytes of its item numbers, or 0 if it
// is not there.
static size_t find_in_meta(ByteSpan file, const char *type, ByteSpan *contents)
{
    ByteSpan meta;
    if (!take_box(&file, "meta", &meta))
        return 0;
    take_number(&meta, VERSION_AND_FLAGS);
    if (!take_box(&meta, type, contents))
        return 0;
    return take_number(contents, VERSION_AND_FLAGS) >> 24 ? 4 : 2;
}

void heif_tiles_unhide(uint8_t *bytes, size_t size)
{
    ByteSpan items = {0};
    const size_t width = find_in_meta((ByteSpan){bytes, size}, "iinf", &items);
    take_number(&items, width); // their count
    for (ByteSpan item; width && take_box(&items, "infe", &item);)
        if (item.size >= VERSION_AND_FLAGS)
            item.bytes[VERSION_AND_FLAGS - 1] &= 0xfe;
}

size_t heif_tiles_list(uint8_t *bytes, size_t size, uint32_t image, uint32_t tiles[HEIF_TILES_MAX])
{
    ByteSpan references = {0};
    const size_t width = find_in_meta((ByteSpan){bytes, size}, "iref", &references);
    for (ByteSpan sources; width && take_box(&references, "dimg", &sources);) {
        if (take_number(&sources, width) != image)
            continue;
        const size_t count = (size_t)take_number(&sources, 2);
        if (count > HEIF_TILES_MAX || count * width > sources.size)
            return 0;
        for (size_t i = 0; i < count; i++)
            tiles[i] = (uint32_t)take_number(&sources, width);
        return count;
    }
    return 0;
}

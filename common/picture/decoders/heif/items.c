// Walks the boxes of ISO 14496-12. Each has four bytes of size, four of type, and then its
// contents. The contents of a "full box" start with a version and three bytes of flags.
#include "common/picture/decoders/heif/items.h"

#include "common/base/memory.h"
#include "common/picture/decoders/decoding.h"

#include <string.h>
#include <sys/param.h>

enum { BOX_HEAD = 8, LONG_BOX_HEAD = 16, META_BYTES_MAX = 4 << 20, TOP_BOXES_MAX = 100 };

typedef struct {
    unsigned version, flags;
    ByteSpan rest;
} FullBox;

ByteSpan span_take_bytes(ByteSpan *span, uint64_t count)
{
    const ByteSpan taken = {span->bytes, count < span->size ? (size_t)count : span->size};
    if (taken.size)
        *span = (ByteSpan){span->bytes + taken.size, span->size - taken.size};
    return taken;
}

uint64_t span_take_number(ByteSpan *span, size_t count)
{
    const ByteSpan taken = span_take_bytes(span, count);
    uint64_t value = 0;
    for (size_t i = 0; i < taken.size; i++)
        value = value << 8 | taken.bytes[i];
    return value;
}

// Returns the size of the box's contents. A box that runs to the file's end gets a huge one.
static uint64_t take_box_head(ByteSpan *span, char type[5])
{
    const uint64_t size = span_take_number(span, 4);
    for (int i = 0; i < 4; i++)
        type[i] = (char)span_take_number(span, 1);
    type[4] = '\0';
    return size == 1 ? span_take_number(span, 8) - LONG_BOX_HEAD : size - BOX_HEAD;
}

// Takes boxes from the span until one has the type, and returns that one's contents.
static ByteSpan take_box(ByteSpan *span, const char *wanted)
{
    for (char type[5]; span->size;) {
        const ByteSpan contents = span_take_bytes(span, take_box_head(span, type));
        if (strcmp(type, wanted) == 0)
            return contents;
    }
    return *span;
}

static FullBox full_box(ByteSpan contents)
{
    const unsigned head = (unsigned)span_take_number(&contents, 4);
    return (FullBox){head >> 24, head & 0xffffff, contents};
}

static FullBox find_full_box(ByteSpan boxes, const char *type)
{
    return full_box(take_box(&boxes, type));
}

// An item's number has four bytes from some version of each box on, and two before that.
static uint32_t take_item(ByteSpan *span, bool is_wide)
{
    return (uint32_t)span_take_number(span, is_wide ? 4 : 2);
}

static bool seek(FILE *stream, uint64_t offset)
{
    return offset <= INT32_MAX && fseek(stream, (long)offset, SEEK_SET) == 0;
}

// Moves the stream to the contents of the "meta" box. Returns their size, or 0 if there are none.
static uint64_t seek_meta(FILE *stream)
{
    uint64_t start = 0;
    for (int i = 0; i < TOP_BOXES_MAX && seek(stream, start); i++) {
        uint8_t head[LONG_BOX_HEAD];
        char type[5];
        ByteSpan span = {head, fread(head, 1, sizeof head, stream)};
        const uint64_t size = take_box_head(&span, type);
        start += (uint64_t)(span.bytes - head);
        if (strcmp(type, "meta") == 0)
            return seek(stream, start) ? size : 0;
        if (size > INT32_MAX)
            break;
        start += size;
    }
    return 0;
}

bool heif_items_read(HeifItems *items, FILE *stream, Error *error)
{
    *items = (HeifItems){.stream = stream, .file_size = decoding_file_size(stream)};
    const uint64_t size = seek_meta(stream);
    if (!size || size > MIN(items->file_size, META_BYTES_MAX))
        return decoding_fail_as_damaged("HEIC", error);
    if (!(items->memory = memory_new((size_t)size, 1, error)))
        return false;
    if (fread(items->memory, (size_t)size, 1, stream) != 1)
        return decoding_fail_as_damaged("HEIC", error);
    items->boxes = full_box((ByteSpan){items->memory, (size_t)size}).rest;
    FullBox primary = find_full_box(items->boxes, "pitm");
    items->primary = take_item(&primary.rest, primary.version >= 1);
    return true;
}

void heif_items_release(HeifItems *items)
{
    free(items->memory);
}

uint32_t heif_items_first(const HeifItems *items, const char *type, uint32_t only)
{
    FullBox list = find_full_box(items->boxes, "iinf");
    take_item(&list.rest, list.version >= 1); // their count
    while (list.rest.size) {
        FullBox entry = full_box(take_box(&list.rest, "infe"));
        const uint32_t item = take_item(&entry.rest, entry.version >= 3);
        span_take_bytes(&entry.rest, 2); // its protection
        if ((!only || item == only) && entry.rest.size >= 4 &&
            memcmp(entry.rest.bytes, type, 4) == 0)
            return item;
    }
    return 0;
}

size_t heif_items_tiles(const HeifItems *items, uint32_t image, uint32_t tiles[HEIF_TILES_MAX])
{
    tiles[0] = image;
    if (!heif_items_first(items, "grid", image))
        return 1;
    for (FullBox references = find_full_box(items->boxes, "iref"); references.rest.size;) {
        ByteSpan sources = take_box(&references.rest, "dimg");
        if (take_item(&sources, references.version >= 1) != image)
            continue;
        const size_t count = (size_t)span_take_number(&sources, 2);
        if (count > HEIF_TILES_MAX)
            return 0;
        for (size_t i = 0; i < count; i++)
            tiles[i] = take_item(&sources, references.version >= 1);
        return count;
    }
    return 0;
}

// The box "ipco" has all properties, and "ipma" lists each item's by their numbers, from 1. The
// highest bit of a number only says whether the property is essential.
bool heif_items_property(const HeifItems *items, uint32_t item, size_t index, char type[5],
                         ByteSpan *contents)
{
    ByteSpan boxes = items->boxes;
    ByteSpan properties = take_box(&boxes, "iprp");
    FullBox lists = find_full_box(properties, "ipma");
    const size_t width = lists.flags & 1 ? 2 : 1;
    span_take_number(&lists.rest, 4); // their count
    ByteSpan numbers = {0};
    while (lists.rest.size && !numbers.size) {
        const uint32_t owner = take_item(&lists.rest, lists.version >= 1);
        numbers = span_take_bytes(&lists.rest, width * span_take_number(&lists.rest, 1));
        numbers.size = owner == item ? numbers.size : 0;
    }
    span_take_bytes(&numbers, width * index);
    if (!numbers.size)
        return false;
    uint64_t number = span_take_number(&numbers, width) & (width == 2 ? 0x7fff : 0x7f);
    *type = '\0';
    *contents = (ByteSpan){0};
    for (ByteSpan all = take_box(&properties, "ipco"); number > 0; number--)
        *contents = span_take_bytes(&all, take_box_head(&all, type));
    return true;
}

ByteSpan heif_items_find(const HeifItems *items, uint32_t item, const char *type)
{
    char found[5];
    ByteSpan contents;
    for (size_t i = 0; heif_items_property(items, item, i, found, &contents); i++)
        if (strcmp(found, type) == 0)
            return contents;
    return (ByteSpan){0};
}

// An item's entry in the box "iloc": the stretches of the file that hold its data.
typedef struct {
    ByteSpan list;
    size_t index_width, offset_width, length_width; // of each extent's three numbers
    uint64_t base;
} Extents;

static Extents find_extents(const HeifItems *items, uint32_t item)
{
    FullBox box = find_full_box(items->boxes, "iloc");
    const size_t widths = (size_t)span_take_number(&box.rest, 2);
    Extents extents = {.offset_width = widths >> 12,
                       .length_width = widths >> 8 & 15,
                       .index_width = box.version >= 1 ? widths & 15 : 0};
    const size_t each = extents.index_width + extents.offset_width + extents.length_width;
    take_item(&box.rest, box.version >= 2); // their count
    while (box.rest.size) {
        const uint32_t owner = take_item(&box.rest, box.version >= 2);
        const bool is_elsewhere = span_take_number(&box.rest, box.version >= 1 ? 4 : 2) != 0;
        extents.base = span_take_number(&box.rest, widths >> 4 & 15);
        extents.list = span_take_bytes(&box.rest, each * span_take_number(&box.rest, 2));
        if (owner == item && !is_elsewhere)
            return extents;
    }
    return (Extents){0};
}

uint8_t *heif_items_data(const HeifItems *items, uint32_t item, size_t *size, Error *error)
{
    uint8_t *data = NULL;
    size_t capacity = 0;
    *size = 0;
    for (Extents extents = find_extents(items, item);;) {
        span_take_number(&extents.list, extents.index_width);
        const uint64_t start = extents.base + span_take_number(&extents.list, extents.offset_width);
        const uint64_t length = span_take_number(&extents.list, extents.length_width);
        if (!length || length > MIN(items->file_size, PICTURE_BYTES_MAX) - *size ||
            !seek(items->stream, start))
            break;
        uint8_t *grown = memory_grow(data, &capacity, *size + (size_t)length, 1, error);
        if (!grown) {
            free(data);
            return NULL;
        }
        data = grown;
        if (fread(data + *size, (size_t)length, 1, items->stream) != 1)
            break;
        *size += (size_t)length;
        if (!extents.list.size)
            return data;
    }
    free(data);
    decoding_fail_as_damaged("HEIC", error);
    return NULL;
}

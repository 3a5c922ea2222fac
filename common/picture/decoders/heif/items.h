// The items of a HEIF file (ISO 23008-12): its images and their tiles, with their properties and
// their places in the file. What is missing or cut short is read as zeros.
#pragma once

#include "common/base/error.h"

#include <stdint.h>
#include <stdio.h>

enum { HEIF_TILES_MAX = 4096 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} ByteSpan;

typedef struct {
    FILE *stream;
    size_t file_size;
    uint8_t *memory; // of the boxes
    ByteSpan boxes; // those in the "meta" box
    uint32_t primary; // the item that a viewer shows
} HeifItems;

// Takes a big-endian number of `count` bytes from the start of the span.
uint64_t span_take_number(ByteSpan *span, size_t count);
// Takes `count` bytes from the start of the span, or as many as it has.
ByteSpan span_take_bytes(ByteSpan *span, uint64_t count);

// Reads the file's description of its items. The caller ends them with heif_items_release, also
// if this fails, and keeps the stream open until then.
bool heif_items_read(HeifItems *items, FILE *stream, Error *error);
// Frees what the items hold.
void heif_items_release(HeifItems *items);
// Returns the first item of this type, or 0. Unless `only` is 0, no other item than that counts.
uint32_t heif_items_first(const HeifItems *items, const char *type, uint32_t only);
// Fills `tiles` with the tiles of an image, row by row. An image that is no grid is its own only
// tile. Returns their number, or 0 if there are none or too many.
size_t heif_items_tiles(const HeifItems *items, uint32_t image, uint32_t tiles[HEIF_TILES_MAX]);
// Gives the type and the contents of an item's property, counted from 0. Returns false past the
// last one.
bool heif_items_property(const HeifItems *items, uint32_t item, size_t index, char type[5],
                         ByteSpan *contents);
// Returns the contents of an item's first property of this type. They are empty if it has none.
ByteSpan heif_items_find(const HeifItems *items, uint32_t item, const char *type);
// Returns an item's data, which the caller frees, and sets `size`. Returns NULL if it fails.
uint8_t *heif_items_data(const HeifItems *items, uint32_t item, size_t *size, Error *error);

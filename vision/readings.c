// Reads a file of sticker readings, in fourfold's own form or in that of rubiks-cube-tracker.
#include "vision/readings.h"

#include "common/base/io/file.h"

#include <stdio.h>
#include <stdlib.h>

// The order in which rubiks-cube-tracker numbers the faces' stickers.
static const Face TRACKER_FACES[] = {FACE_U, FACE_L, FACE_F, FACE_R, FACE_B, FACE_D};

// Starts the readings of a cube that has `count` stickers: of this size, or of any if that is 0.
static bool begin(Readings *readings, int size, size_t count, Error *error)
{
    readings->size = size ? size : SIZE_SMALLEST;
    while (!size && readings->size < SIZE_LARGEST && (size_t)sticker_count(readings->size) < count)
        readings->size++;
    readings->frames = FACE_COUNT;
    readings->count = 0;
    if (count == (size_t)sticker_count(readings->size))
        return true;
    error_record(error, ERROR_INPUT, "the list has %zu readings, but ", count);
    if (size)
        error_append(error, "a %dx%dx%d has %d stickers", size, size, size, sticker_count(size));
    else
        error_append(error, "a 2x2x2, 3x3x3 or 4x4x4 has 24, 54 or 96 stickers");
    error_append(error, "; give all six faces, with null for a sticker that was not seen");
    return false;
}

// Adds a sticker's reading, unless it is null. `number` is what the file calls it.
static bool add(Readings *readings, int sticker, const json_t *rgb, int number, Error *error)
{
    if (json_is_null(rgb))
        return true;
    Reading *reading = &readings->items[readings->count++];
    *reading = (Reading){.sticker = (uint8_t)sticker,
                         .frame = (uint8_t)sticker_face(readings->size, sticker),
                         .place = (uint8_t)(sticker % (readings->size * readings->size))};
    for (size_t channel = 0; channel < 3; channel++) {
        const json_t *item = json_array_get(rgb, channel);
        const double value = json_is_number(item) ? json_number_value(item) : -1;
        if (json_array_size(rgb) != 3 || value < 0 || value > 255)
            return FAIL(error, ERROR_INPUT,
                        "reading %d must be three numbers from 0 to 255, or null for a sticker "
                        "that was not seen",
                        number);
        reading->rgb[channel] = (float)value;
    }
    return true;
}

static bool read_list(const json_t *root, Readings *readings, Error *error)
{
    const json_t *size = json_object_get(root, "size");
    const json_t *list = json_object_get(root, "rgb");
    if (!json_is_array(list))
        return FAIL(
            error, ERROR_INPUT,
            "expected {\"size\": 4, \"rgb\": [[r, g, b], ...]}, or {\"1\": [r, g, b], ...}");
    const double said = json_number_value(size);
    if (size && said != 2 && said != 3 && said != 4)
        return FAIL(error, ERROR_INPUT, "\"size\" must be the number 2, 3 or 4");
    bool ok = begin(readings, (int)said, json_array_size(list), error);
    for (int sticker = 0; ok && sticker < sticker_count(readings->size); sticker++)
        ok = add(readings, sticker, json_array_get(list, (size_t)sticker), sticker + 1, error);
    return ok;
}

static bool read_numbered(const json_t *root, Readings *readings, Error *error)
{
    bool ok = begin(readings, 0, json_object_size(root), error);
    const int area = readings->size * readings->size;
    for (int i = 0; ok && i < FACE_COUNT * area; i++) {
        char key[16];
        snprintf(key, sizeof key, "%d", i + 1);
        const int sticker = (int)TRACKER_FACES[i / area] * area + i % area;
        const json_t *rgb = json_object_get(root, key);
        ok = rgb ? add(readings, sticker, rgb, i + 1, error)
                 : FAIL(error, ERROR_INPUT,
                        "reading %d is missing; number the readings from 1 to %d", i + 1,
                        FACE_COUNT * area);
    }
    return ok;
}

bool readings_from_json(const json_t *root, Readings *readings, Error *error)
{
    readings->may_be_turned = json_object_get(root, "1") != NULL;
    if (!(readings->may_be_turned ? read_numbered : read_list)(root, readings, error))
        return false;
    return 2 * readings->count >= sticker_count(readings->size) ||
           FAIL(error, ERROR_INPUT,
                "only %d of the %d stickers were seen; give readings for at least half of them",
                readings->count, sticker_count(readings->size));
}

bool readings_parse(const char *json, Readings *readings, Error *error)
{
    json_error_t fault;
    json_t *root = json_loads(json, JSON_REJECT_DUPLICATES, &fault);
    if (!root && json_error_code(&fault) == json_error_stack_overflow)
        return FAIL(error, ERROR_INPUT, "nested too deeply: the limit is %d",
                    JSON_PARSER_MAX_DEPTH);
    if (!root)
        return FAIL(error, ERROR_INPUT, "line %d: not JSON: %s", fault.line, fault.text);
    const bool ok = readings_from_json(root, readings, error);
    json_decref(root);
    return ok;
}

bool readings_load(const char *path, Readings *readings, Error *error)
{
    char *text = file_read_text(path, READINGS_BYTES_MAX, error);
    const bool ok = text && (readings_parse(text, readings, error) || FAIL_IN(error, "%s", path));
    free(text);
    return ok;
}

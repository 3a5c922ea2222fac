// Reads a file of sticker readings.
#include "vision/readings.h"

#include "common/base/io/file.h"

#include <stdlib.h>

bool readings_from_json(const json_t *root, Readings *readings, Error *error)
{
    const json_t *size = json_object_get(root, "size");
    const json_t *list = json_object_get(root, "rgb");
    if (!json_is_array(list))
        return FAIL(error, ERROR_INPUT, "expected {\"size\": 4, \"rgb\": [[r, g, b], ...]}");
    const double said = json_number_value(size);
    if (size && said != 2 && said != 3 && said != 4)
        return FAIL(error, ERROR_INPUT, "\"size\" must be the number 2, 3 or 4");
    readings->size = size ? (int)said : SIZE_SMALLEST;
    while (!size && readings->size < SIZE_LARGEST &&
           (size_t)sticker_count(readings->size) < json_array_size(list))
        readings->size++;
    readings->frames = FACE_COUNT;
    readings->count = sticker_count(readings->size);
    if (json_array_size(list) != (size_t)readings->count)
        return FAIL(error, ERROR_INPUT, "\"rgb\" has %zu readings, but a %dx%dx%d has %d stickers",
                    json_array_size(list), readings->size, readings->size, readings->size,
                    readings->count);
    for (int sticker = 0; sticker < readings->count; sticker++) {
        Reading *reading = &readings->items[sticker];
        *reading = (Reading){.sticker = (uint8_t)sticker,
                             .frame = (uint8_t)sticker_face(readings->size, sticker),
                             .place = (uint8_t)(sticker % (readings->size * readings->size))};
        const json_t *rgb = json_array_get(list, (size_t)sticker);
        for (size_t channel = 0; channel < 3; channel++) {
            const json_t *item = json_array_get(rgb, channel);
            const double value = json_is_number(item) ? json_number_value(item) : -1;
            if (json_array_size(rgb) != 3 || value < 0 || value > 255)
                return FAIL(error, ERROR_INPUT, "reading %d must be three numbers from 0 to 255",
                            sticker + 1);
            reading->rgb[channel] = (float)value;
        }
    }
    return true;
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

// Patches and examples are long lists of small numbers, so each is one string of hex digits.
//
// A point is three digits of x and three of y. An example has a word for each place that the view
// sees, in order: the letter of its colour or '-', and two digits for each of red, green and blue.
// The letters of all six centres of a 3x3x3 come last, since they matter even where they are
// hidden.
#include "vision/view/view_json.h"

#include "common/puzzle/legality.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 6, POINT_WIDTH = DIGITS + 1, READING_WIDTH = DIGITS + 2 };

static const char LETTERS[] = FACE_LETTERS "-";

// Returns the number of a word of DIGITS hex digits, or -1.
static long number_at(const char *text)
{
    return strspn(text, "0123456789abcdef") == DIGITS ? strtol(text, NULL, 16) : -1;
}

// Returns the colour of a letter, which may be VIEW_HIDDEN, or -1.
static int colour_of(char letter)
{
    const char *found = letter ? strchr(LETTERS, letter) : NULL;
    return found ? (int)(found - LETTERS) : -1;
}

json_t *view_points_to_json(const Patch *patch)
{
    char text[PATCH_POINTS * POINT_WIDTH + 1] = "";
    size_t length = 0;
    for (int i = 0; i < patch->count; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%03x%03x", i ? " " : "",
                                   patch->points[i].x, patch->points[i].y);
    return json_string(text);
}

json_t *view_patches_to_json(const View *view)
{
    json_t *object = json_object();
    for (int place = 0; object && place < sticker_count(view->size); place++) {
        const Patch *patch = &view->patches[place];
        if (patch->count && json_object_set_new(object, sticker_name(view->size, place).text,
                                                json_pack("{sf so}", "area", (double)patch->area,
                                                          "points", view_points_to_json(patch)))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

bool view_points_from_json(const json_t *points, Patch *patch)
{
    const size_t length = json_string_length(points) + 1;
    if (length % POINT_WIDTH || length / POINT_WIDTH > PATCH_POINTS)
        return false;
    patch->count = 0;
    for (size_t at = 0; at < length; at += POINT_WIDTH) {
        const long number = number_at(json_string_value(points) + at);
        if (number < 0)
            return false;
        patch->points[patch->count++] =
            (PatchPoint){(uint16_t)(number / PATCH_SCALE), (uint16_t)(number % PATCH_SCALE)};
    }
    return true;
}

static bool patch_from_json(const json_t *object, Patch *patch)
{
    const double area = json_number_value(json_object_get(object, "area"));
    if (area < 0 || area > 1)
        return false;
    patch->area = (float)area;
    return view_points_from_json(json_object_get(object, "points"), patch);
}

bool view_patches_from_json(const json_t *object, int size, View *view, Error *error)
{
    memset(view, 0, sizeof *view);
    view->size = size;
    size_t found = 0;
    for (int place = 0; place < sticker_count(size); place++) {
        const StickerName name = sticker_name(size, place);
        const json_t *own = json_object_get(object, name.text);
        found += own != NULL;
        if (own && !patch_from_json(own, &view->patches[place]))
            return FAIL(error, ERROR_INPUT, "the pixels of sticker %s are damaged", name.text);
    }
    if (!json_is_object(object) || found != json_object_size(object))
        return FAIL(error, ERROR_INPUT, "the stickers are not those of a %dx%dx%d", size, size,
                    size);
    return true;
}

static int centre_count(int size)
{
    return size % 2 * FACE_COUNT;
}

static json_t *example_to_json(const View *view, const ViewExample *example)
{
    char text[STICKERS_MAX * READING_WIDTH + FACE_COUNT + 1];
    size_t length = 0;
    for (int place = 0; place < sticker_count(view->size); place++) {
        const uint8_t *rgb = example->sample.rgb[place];
        if (view_sees(view, place))
            length += (size_t)snprintf(text + length, sizeof text - length, "%c%02x%02x%02x ",
                                       LETTERS[example->colours[place]], rgb[0], rgb[1], rgb[2]);
    }
    for (int face = 0; face < centre_count(view->size); face++)
        text[length++] = LETTERS[example->colours[view_centre(view->size, (Face)face)]];
    return json_stringn(text, length);
}

json_t *view_examples_to_json(const View *view, const ViewExample *examples, int count)
{
    json_t *array = json_array();
    for (int i = 0; array && i < count; i++)
        if (json_array_append_new(array, example_to_json(view, &examples[i]))) {
            json_decref(array);
            return NULL;
        }
    return array;
}

static bool example_from_text(const char *text, const View *view, ViewExample *example)
{
    *example = (ViewExample){0};
    memset(example->colours, VIEW_HIDDEN, sizeof example->colours);
    for (int place = 0; place < sticker_count(view->size); place++) {
        if (!view_sees(view, place))
            continue;
        const int colour = colour_of(text[0]);
        const long number = colour < 0 ? -1 : number_at(text + 1);
        if (number < 0 || text[READING_WIDTH - 1] != ' ')
            return false;
        example->colours[place] = (uint8_t)colour;
        for (int channel = 0; channel < 3; channel++)
            example->sample.rgb[place][channel] = (uint8_t)(number >> (16 - 8 * channel));
        text += READING_WIDTH;
    }
    for (int face = 0; face < centre_count(view->size); face++) {
        const int colour = colour_of(*text++);
        if (colour < 0)
            return false;
        example->colours[view_centre(view->size, (Face)face)] = (uint8_t)colour;
    }
    return !*text;
}

bool view_examples_from_json(const json_t *array, const View *view, int most, ViewExample *examples,
                             int *count, Error *error)
{
    if (!json_is_array(array) || json_array_size(array) > (size_t)most)
        return FAIL(error, ERROR_INPUT, "the examples must be a list of at most %d", most);
    *count = (int)json_array_size(array);
    for (int i = 0; i < *count; i++) {
        const char *text = json_string_value(json_array_get(array, (size_t)i));
        if (!text || !example_from_text(text, view, &examples[i]))
            return FAIL(error, ERROR_INPUT, "example %d is damaged", i + 1);
    }
    return true;
}

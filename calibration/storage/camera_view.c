// Turns a camera's calibrated view into JSON, and back.
#include "calibration/storage/camera_view.h"

#include "common/base/memory.h"
#include "common/puzzle/legality.h"

#include <math.h>
#include <string.h>

static json_t *setup_of(const RigCamera *camera)
{
    return json_pack("{si si ss}", "width", camera->width, "height", camera->height, "device",
                     camera->device);
}

static json_t *sticker_to_json(const RigCamera *camera, const CalibratedCamera *calibrated,
                               int sticker, bool has_colours)
{
    json_t *hidden = json_object();
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (camera->hidden_from[sticker][arm])
            json_object_setn_new(hidden, &FACE_LETTERS[arm_face(arm)], 1,
                                 json_integer(camera->hidden_from[sticker][arm]));
    json_t *colours = has_colours ? json_array() : NULL;
    for (int colour = 0; has_colours && colour < COLOUR_COUNT; colour++) {
        const float *rgb = calibrated->colours[sticker][colour];
        json_array_append_new(colours, json_sprintf("#%02lx%02lx%02lx", lrintf(rgb[0]),
                                                    lrintf(rgb[1]), lrintf(rgb[2])));
    }
    return json_pack("{so so*}", "hidden_from", hidden, "colours", colours);
}

json_t *camera_view_to_json(const RigCamera *camera, const CalibratedCamera *calibrated, int size,
                            bool has_colours)
{
    if (!camera->is_located)
        return NULL;
    json_t *faces = json_object();
    json_t *stickers = json_object();
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const Face face = sticker_face(size, sticker);
        const double *h = calibrated->grids[face].h;
        if (!camera->sees[sticker])
            continue;
        json_object_setn_new(
            faces, &FACE_LETTERS[face], 1,
            json_pack("[ffffffff]", h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]));
        json_object_set_new(stickers, sticker_name(size, sticker).text,
                            sticker_to_json(camera, calibrated, sticker, has_colours));
    }
    return json_pack("{sb so so so}", "full_view", !camera->has_legacy_view, "for",
                     setup_of(camera), "faces", faces, "stickers", stickers);
}

// Reads a face's homography. Returns whether it is usable.
static bool grid_from_json(const json_t *numbers, Grid *grid, int size)
{
    if (json_array_size(numbers) != COUNT_OF(grid->h))
        return false;
    for (size_t i = 0; i < COUNT_OF(grid->h); i++) {
        const json_t *number = json_array_get(numbers, i);
        grid->h[i] = json_number_value(number);
        if (!json_is_number(number) || fabs(grid->h[i]) >= 1e6)
            return false;
    }
    grid->fill = GRID_USUAL_FILL;
    // No corner of the face may lie beyond the horizon, where the homography divides by zero.
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? size - 0.5 : -0.5;
        const double y = corner & 2 ? size - 0.5 : -0.5;
        if (grid->h[6] * x + grid->h[7] * y + 1 <= 0.01)
            return false;
    }
    return true;
}

// Reads "#rrggbb". Returns whether the text is that.
static bool colour_from_text(const char *text, float rgb[3])
{
    if (!text || text[0] != '#' || strlen(text) != 7)
        return false;
    if (strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    const long bits = strtol(text + 1, NULL, 16);
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (float)(bits >> (16 - 8 * channel) & 255);
    return true;
}

static bool sticker_from_json(const json_t *own, RigCamera *camera, CalibratedCamera *calibrated,
                              int sticker)
{
    const json_t *hidden = json_object_get(own, "hidden_from");
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const json_int_t from =
            json_integer_value(json_object_getn(hidden, &FACE_LETTERS[arm_face(arm)], 1));
        if (from < 0 || from >= DEPTH_COUNT)
            return false;
        camera->hidden_from[sticker][arm] = (uint8_t)from;
    }
    const json_t *colours = json_object_get(own, "colours");
    if (!colours)
        return true;
    if (json_array_size(colours) != COLOUR_COUNT)
        return false;
    for (size_t colour = 0; colour < COLOUR_COUNT; colour++)
        if (!colour_from_text(json_string_value(json_array_get(colours, colour)),
                              calibrated->colours[sticker][colour]))
            return false;
    return true;
}

bool camera_view_from_json(const json_t *view, RigCamera *camera, CalibratedCamera *calibrated,
                           int size, bool *has_colours, Error *error)
{
    json_t *setup = setup_of(camera);
    camera->is_located = json_equal(setup, json_object_get(view, "for"));
    json_decref(setup);
    camera->has_legacy_view =
        camera->is_located && !json_is_true(json_object_get(view, "full_view"));
    for (int sticker = 0; camera->is_located && sticker < sticker_count(size); sticker++) {
        const Face face = sticker_face(size, sticker);
        const StickerName name = sticker_name(size, sticker);
        const json_t *own = json_object_get(json_object_get(view, "stickers"), name.text);
        camera->sees[sticker] = own != NULL;
        if (!own)
            continue;
        *has_colours &= json_object_get(own, "colours") != NULL;
        if (!grid_from_json(
                json_object_getn(json_object_get(view, "faces"), &FACE_LETTERS[face], 1),
                &calibrated->grids[face], size) ||
            !sticker_from_json(own, camera, calibrated, sticker))
            return FAIL(error, ERROR_INPUT, "sticker %s, or its face, is damaged", name.text);
    }
    return true;
}

// Where a camera's stickers are, what hides them, and how each colour looks there.
#include "calibration/storage/calibration_file.h"

#include "common/base/memory.h"
#include "common/puzzle/legality.h"

#include <math.h>
#include <string.h>

static json_t *setup_of(const RigCamera *camera)
{
    return json_pack("{si si ss}", "width", camera->width, "height", camera->height, "device",
                     camera->device);
}

static json_t *sticker_from(const RigCamera *camera, const CameraOptics *optics, int sticker,
                            bool has_colours)
{
    json_t *hidden = json_object();
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (camera->hidden_from[sticker][arm])
            json_object_setn_new(hidden, &FACE_LETTERS[arm_face(arm)], 1,
                                 json_integer(camera->hidden_from[sticker][arm]));
    json_t *colours = has_colours ? json_array() : NULL;
    for (int colour = 0; has_colours && colour < COLOUR_COUNT; colour++) {
        const float *rgb = optics->colours[sticker][colour];
        json_array_append_new(colours, json_sprintf("#%02lx%02lx%02lx", lrintf(rgb[0]),
                                                    lrintf(rgb[1]), lrintf(rgb[2])));
    }
    return json_pack("{so so*}", "hidden_from", hidden, "colours", colours);
}

json_t *camera_view_to_json(const RigCamera *camera, const CameraOptics *optics, int size,
                        bool has_colours)
{
    if (!camera->is_located)
        return NULL;
    json_t *faces = json_object();
    json_t *stickers = json_object();
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const Face face = sticker_face(size, sticker);
        const double *h = optics->grids[face].h;
        if (!camera->sees[sticker])
            continue;
        json_object_setn_new(
            faces, &FACE_LETTERS[face], 1,
            json_pack("[ffffffff]", h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]));
        json_object_set_new(stickers, sticker_name(size, sticker).text,
                            sticker_from(camera, optics, sticker, has_colours));
    }
    return json_pack("{sb so so so}", "full_view", !camera->has_legacy_view, "for",
                     setup_of(camera), "faces", faces, "stickers", stickers);
}

static bool fit_grid(const json_t *numbers, Grid *grid, int size)
{
    bool ok = json_array_size(numbers) == COUNT_OF(grid->h);
    for (size_t i = 0; ok && i < COUNT_OF(grid->h); i++)
        ok = json_is_number(json_array_get(numbers, i)) &&
             fabs(grid->h[i] = json_number_value(json_array_get(numbers, i))) < 1e6;
    grid->fill = GRID_USUAL_FILL;
    // No part of the face may lie beyond the horizon.
    for (int corner = 0; corner < 4; corner++)
        ok = ok && grid->h[6] * (corner & 1 ? size - 0.5 : -0.5) +
                           grid->h[7] * (corner & 2 ? size - 0.5 : -0.5) + 1 >
                       0.01;
    return ok;
}

static bool fit_sticker(const json_t *own, RigCamera *camera, CameraOptics *optics, int sticker)
{
    const json_t *colours = json_object_get(own, "colours");
    bool ok = !colours || json_array_size(colours) == COLOUR_COUNT;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const json_int_t from = json_integer_value(
            json_object_getn(json_object_get(own, "hidden_from"), &FACE_LETTERS[arm_face(arm)], 1));
        ok = ok && from >= 0 && from < DEPTH_COUNT;
        camera->hidden_from[sticker][arm] = (uint8_t)from;
    }
    for (size_t colour = 0; ok && colours && colour < COLOUR_COUNT; colour++) {
        const char *text = json_string_value(json_array_get(colours, colour));
        ok = text && text[0] == '#' && strlen(text) == 7 &&
             strspn(text + 1, "0123456789abcdefABCDEF") == 6;
        const long bits = ok ? strtol(text + 1, NULL, 16) : 0;
        for (int channel = 0; channel < 3; channel++)
            optics->colours[sticker][colour][channel] = (float)(bits >> (16 - 8 * channel) & 255);
    }
    return ok;
}

bool camera_view_from_json(const json_t *view, RigCamera *camera, CameraOptics *optics, int size,
                    bool *has_colours, Error *error)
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
        if (!(camera->sees[sticker] = own))
            continue;
        *has_colours &= json_object_get(own, "colours") != NULL;
        if (!fit_grid(json_object_getn(json_object_get(view, "faces"), &FACE_LETTERS[face], 1),
                      &optics->grids[face], size) ||
            !fit_sticker(own, camera, optics, sticker))
            return FAIL(error, ERROR_INPUT, "sticker %s, or its face, is damaged", name.text);
    }
    return true;
}

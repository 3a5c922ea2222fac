// Turns a camera's calibrated view into JSON, and back. A view of version 1 has no patches and no
// examples: they are made from its faces' grids and its stickers' colours.
#include "calibration/storage/camera_view.h"

#include "calibration/cameras/outline.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "vision/view/view_json.h"

#include <string.h>

static json_t *setup_of(const RigCamera *camera)
{
    return json_pack("{si si ss}", "width", camera->width, "height", camera->height, "device",
                     camera->device);
}

static json_t *stickers_to_json(const RigCamera *camera, int size)
{
    json_t *stickers = json_object();
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        if (!camera->sees[sticker])
            continue;
        json_t *hidden = json_object();
        for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
            if (camera->hidden_from[sticker][arm])
                json_object_setn_new(hidden, &FACE_LETTERS[arm_face(arm)], 1,
                                     json_integer(camera->hidden_from[sticker][arm]));
        json_object_set_new(stickers, sticker_name(size, sticker).text,
                            json_pack("{so}", "hidden_from", hidden));
    }
    return stickers;
}

static json_t *grids_to_json(const CalibratedCamera *calibrated)
{
    json_t *faces = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const double *h = calibrated->grids[face].h;
        if (calibrated->has_grid[face])
            json_object_setn_new(
                faces, &FACE_LETTERS[face], 1,
                json_pack("[ffffffff]", h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]));
    }
    return faces;
}

json_t *camera_view_to_json(const RigCamera *camera, const CalibratedCamera *calibrated)
{
    const View *view = &calibrated->view;
    if (!camera->is_located)
        return NULL;
    return json_pack("{sb so so so so so so}", "full_view", !camera->has_legacy_view, "for",
                     setup_of(camera), "faces", grids_to_json(calibrated), "stickers",
                     stickers_to_json(camera, view->size), "patches", view_patches_to_json(view),
                     "landmarks", shift_landmarks_to_json(&calibrated->landmarks), "examples",
                     view_examples_to_json(view, calibrated->examples, calibrated->taught));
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
    return outline_is_usable(grid, size);
}

static bool grids_from_json(const json_t *faces, CalibratedCamera *calibrated, int size,
                            Error *error)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const json_t *numbers = json_object_getn(faces, &FACE_LETTERS[face], 1);
        calibrated->has_grid[face] = numbers != NULL;
        if (numbers && !grid_from_json(numbers, &calibrated->grids[face], size))
            return FAIL(error, ERROR_INPUT, "face %c is damaged", FACE_LETTERS[face]);
    }
    return true;
}

static bool depths_from_json(const json_t *hidden, uint8_t hidden_from[ARM_COUNT])
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const json_int_t from =
            json_integer_value(json_object_getn(hidden, &FACE_LETTERS[arm_face(arm)], 1));
        if (from < 0 || from >= DEPTH_COUNT)
            return false;
        hidden_from[arm] = (uint8_t)from;
    }
    return true;
}

// Reads "#rrggbb". Returns whether the text is that.
static bool colour_from_text(const char *text, uint8_t rgb[3])
{
    if (!text || text[0] != '#' || strlen(text) != 7)
        return false;
    if (strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    const long bits = strtol(text + 1, NULL, 16);
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (uint8_t)(bits >> (16 - 8 * channel));
    return true;
}

// Gives a sticker of version 1 its patch, and puts each of its colours, if it has them, into the
// example of that number. Returns whether the sticker is sound.
static bool convert_sticker(const json_t *colours, const RigCamera *camera, int sticker,
                            CalibratedCamera *calibrated)
{
    const int size = calibrated->view.size;
    const Face face = sticker_face(size, sticker);
    if (!calibrated->has_grid[face])
        return false;
    calibrated->view.patches[sticker] =
        patch_from_grid(&calibrated->grids[face], sticker % size, sticker / size % size,
                        camera->width, camera->height);
    if (!colours) {
        calibrated->taught = 0;
        return true;
    }
    for (size_t colour = 0; colour < COLOUR_COUNT; colour++) {
        ViewExample *example = &calibrated->examples[colour];
        example->colours[sticker] = (uint8_t)colour;
        if (!colour_from_text(json_string_value(json_array_get(colours, colour)),
                              example->sample.rgb[sticker]))
            return false;
    }
    return json_array_size(colours) == COLOUR_COUNT;
}

static bool stickers_from_json(const json_t *stickers, bool is_version_1, RigCamera *camera,
                               CalibratedCamera *calibrated, Error *error)
{
    const int size = calibrated->view.size;
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const StickerName name = sticker_name(size, sticker);
        const json_t *own = json_object_get(stickers, name.text);
        camera->sees[sticker] = own != NULL;
        if (!own)
            continue;
        if (!depths_from_json(json_object_get(own, "hidden_from"), camera->hidden_from[sticker]) ||
            (is_version_1 &&
             !convert_sticker(json_object_get(own, "colours"), camera, sticker, calibrated)))
            return FAIL(error, ERROR_INPUT, "sticker %s, or its face, is damaged", name.text);
    }
    return true;
}

static bool learnt_from_json(const json_t *view, CalibratedCamera *calibrated, int size,
                             Error *error)
{
    return view_patches_from_json(json_object_get(view, "patches"), size, &calibrated->view,
                                  error) &&
           view_examples_from_json(json_object_get(view, "examples"), &calibrated->view,
                                   TAUGHT_EXAMPLES_MAX, calibrated->examples, &calibrated->taught,
                                   error) &&
           shift_landmarks_from_json(json_object_get(view, "landmarks"), &calibrated->landmarks,
                                     error);
}

// Starts a view of version 1, with an empty example for each colour.
static void begin_converting(CalibratedCamera *calibrated, int size)
{
    calibrated->view.size = size;
    calibrated->taught = COLOUR_COUNT;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        memset(calibrated->examples[colour].colours, VIEW_HIDDEN, STICKERS_MAX);
}

bool camera_view_from_json(const json_t *view, RigCamera *camera, CalibratedCamera *calibrated,
                           int size, Error *error)
{
    json_t *setup = setup_of(camera);
    camera->is_located = json_equal(setup, json_object_get(view, "for"));
    json_decref(setup);
    if (!camera->is_located)
        return true;
    camera->has_legacy_view = !json_is_true(json_object_get(view, "full_view"));
    const bool is_version_1 = !json_object_get(view, "patches");
    if (is_version_1)
        begin_converting(calibrated, size);
    else if (!learnt_from_json(view, calibrated, size, error))
        return false;
    return grids_from_json(json_object_get(view, "faces"), calibrated, size, error) &&
           stickers_from_json(json_object_get(view, "stickers"), is_version_1, camera, calibrated,
                              error);
}

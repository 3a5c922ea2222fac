// Labels a look's samples with the colours of the proved cube, and turns those examples into JSON
// and back. There each camera's are marked with a checksum of the examples from its calibration,
// since they are of no use with any others.
#include "vision/robot/teaching.h"

#include "vision/view/view_json.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { VERSION = 1 };

static const double LEAST_MATCHING = 0.75; // of a frame's stickers

// A solve proves which stickers are alike, but not that the views give each colour the same number.
// They do if they read more than half of each colour's stickers as that colour.
static bool has_known_colours(const Observations *observations, const Cube *cube)
{
    Scan scan = {0};
    view_read(observations->frames, observations->frame_count, &scan, &(Error){0});
    int agreeing[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        agreeing[cube->colour[sticker]] += scan.cube.colour[sticker] == cube->colour[sticker];
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        if (2 * agreeing[colour] <= cube->size * cube->size)
            return false;
    return true;
}

// A solve does not prove centres that were assumed: with others, its last look would be the same.
static ViewExample example_of(const ViewFrame *frame, const Scan *scan)
{
    const int area = scan->cube.size * scan->cube.size;
    ViewExample example = {.sample = frame->sample};
    for (int place = 0; place < STICKERS_MAX; place++) {
        const int sticker = frame->stickers[place];
        const bool is_assumed = scan->rests_on_upright && sticker % area == area / 2;
        example.colours[place] =
            sticker < 0 || is_assumed ? VIEW_HIDDEN : scan->cube.colour[sticker];
    }
    return example;
}

// A camera that release 0.1.0 calibrated has no landmarks, and gets them from its first solve.
static bool add_landmarks(CalibratedCamera *camera, const Picture *picture, Error *error)
{
    if (camera->landmarks.count || !picture->pixels)
        return true;
    return shift_find_landmarks(&camera->view, picture, 1, &camera->landmarks, error);
}

// A solve can succeed although something hid a part of a frame, since hidden stickers are inferred.
// Such a frame would teach the colours of the thing in the way.
static bool is_worth_learning(const View *view, const ViewExample *example)
{
    bool matches[STICKERS_MAX];
    view_match(view, example, matches);
    int shown = 0;
    int matching = 0;
    for (int place = 0; place < sticker_count(view->size); place++) {
        shown += view_sees(view, place) && example->colours[place] != VIEW_HIDDEN;
        matching += matches[place];
    }
    return matching >= LEAST_MATCHING * shown;
}

bool teaching_add_scan(VisionCalibration *calibration, const Observations *observations,
                       const Scan *scan, bool *is_taught, Error *error)
{
    const int cameras = observations->rig->cameras.count;
    *is_taught = false;
    if (!calibration->has_colours || !observations->frame_count ||
        !has_known_colours(observations, &scan->cube))
        return true;
    for (int i = 0; i < observations->frame_count; i++) {
        const ViewExample example = example_of(&observations->frames[i], scan);
        if (!is_worth_learning(observations->frames[i].view, &example))
            continue;
        calibrated_camera_add_solve(&calibration->cameras[observations->frame_cameras[i]],
                                    &example);
        *is_taught = true;
    }
    if (!*is_taught)
        return true;
    for (int i = 0; i < cameras; i++)
        if (!add_landmarks(&calibration->cameras[i], &observations->first_pictures[i], error))
            return false;
    return vision_calibration_fit(calibration, cameras, error);
}

// Returns a new string.
static json_t *checksum_of(const CalibratedCamera *camera)
{
    json_t *taught = view_examples_to_json(&camera->view, camera->examples, camera->taught);
    char *text = json_dumps(taught, JSON_COMPACT);
    json_t *checksum = json_sprintf("%08x", text ? XXH32(text, strlen(text), 0) : 0);
    free(text);
    json_decref(taught);
    return checksum;
}

json_t *teaching_to_json(const VisionCalibration *calibration, const RigCameras *cameras)
{
    if (!calibration || !vision_calibration_count_solve_frames(calibration))
        return NULL;
    json_t *by_name = json_object();
    for (int i = 0; i < cameras->count; i++) {
        const CalibratedCamera *camera = &calibration->cameras[i];
        json_object_set_new(
            by_name, cameras->at[i].name,
            json_pack("{so so so}", "taught", checksum_of(camera), "landmarks",
                      shift_landmarks_to_json(&camera->landmarks), "examples",
                      view_examples_to_json(&camera->view, &camera->examples[camera->taught],
                                            camera->from_solves)));
    }
    return json_pack("{si so}", "version", VERSION, "cameras", by_name);
}

static bool camera_from_json(const json_t *saved, CalibratedCamera *camera, Error *error)
{
    json_t *checksum = checksum_of(camera);
    const bool is_its_own = json_equal(checksum, json_object_get(saved, "taught"));
    json_decref(checksum);
    if (!is_its_own)
        return true;
    if (!camera->landmarks.count &&
        !shift_landmarks_from_json(json_object_get(saved, "landmarks"), &camera->landmarks, error))
        return false;
    return view_examples_from_json(json_object_get(saved, "examples"), &camera->view,
                                   SOLVE_EXAMPLES_MAX, &camera->examples[camera->taught],
                                   &camera->from_solves, error);
}

bool teaching_from_json(const json_t *solves, const RigCameras *cameras,
                        VisionCalibration *calibration, Error *error)
{
    if (json_integer_value(json_object_get(solves, "version")) != VERSION)
        return FAIL(error, ERROR_INPUT, "it is not of version %d", VERSION);
    const json_t *by_name = json_object_get(solves, "cameras");
    for (int i = 0; i < cameras->count; i++) {
        const char *name = cameras->at[i].name;
        if (!camera_from_json(json_object_get(by_name, name), &calibration->cameras[i], error)) {
            vision_calibration_forget_solves(calibration);
            return FAIL_IN(error, "%s", name);
        }
    }
    return vision_calibration_fit(calibration, cameras->count, error);
}

// Labels a look's samples with the colours of the proved cube.
#include "vision/robot/teaching.h"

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

static ViewExample example_of(const ViewFrame *frame, const Cube *cube)
{
    ViewExample example = {.sample = frame->sample};
    for (int place = 0; place < STICKERS_MAX; place++) {
        const int sticker = frame->stickers[place];
        example.colours[place] = sticker >= 0 ? cube->colour[sticker] : VIEW_HIDDEN;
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

bool teaching_add_scan(VisionCalibration *calibration, const Observations *observations,
                       const Cube *cube, bool *is_taught, Error *error)
{
    const int cameras = observations->rig->cameras.count;
    *is_taught = calibration->has_colours && observations->frame_count &&
                 has_known_colours(observations, cube);
    if (!*is_taught)
        return true;
    for (int i = 0; i < observations->frame_count; i++) {
        const ViewExample example = example_of(&observations->frames[i], cube);
        calibrated_camera_add_solve(&calibration->cameras[observations->frame_cameras[i]],
                                    &example);
    }
    for (int i = 0; i < cameras; i++)
        if (!add_landmarks(&calibration->cameras[i], &observations->first_pictures[i], error))
            return false;
    return vision_calibration_fit(calibration, cameras, error);
}

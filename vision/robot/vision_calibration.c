// Keeps the cameras' examples, and fits their views to them.
#include "vision/robot/vision_calibration.h"

#include "vision/inference/colour_names.h"

#include <string.h>

void calibrated_camera_forget(CalibratedCamera *camera)
{
    camera->taught = camera->from_solves = 0;
}

void calibrated_camera_teach(CalibratedCamera *camera, const ViewExample *example)
{
    if (camera->taught < TAUGHT_EXAMPLES_MAX)
        camera->examples[camera->taught++] = *example;
}

void calibrated_camera_add_solve(CalibratedCamera *camera, const ViewExample *example)
{
    ViewExample *oldest = &camera->examples[camera->taught];
    if (camera->from_solves == SOLVE_EXAMPLES_MAX)
        memmove(oldest, oldest + 1, (size_t)--camera->from_solves * sizeof *oldest);
    oldest[camera->from_solves++] = *example;
}

void vision_calibration_forget_solves(VisionCalibration *calibration)
{
    for (int i = 0; i < RIG_CAMERAS_MAX; i++)
        calibration->cameras[i].from_solves = 0;
}

int vision_calibration_count_solve_frames(const VisionCalibration *calibration)
{
    int count = 0;
    for (int i = 0; i < RIG_CAMERAS_MAX; i++)
        count += calibration->cameras[i].from_solves;
    return count;
}

bool vision_calibration_fit(VisionCalibration *calibration, int cameras, Error *error)
{
    calibration->has_colours = cameras > 0;
    for (int i = 0; i < cameras; i++) {
        CalibratedCamera *camera = &calibration->cameras[i];
        const int count = camera->taught + camera->from_solves;
        if (count && !view_fit(&camera->view, camera->examples, count, error)) {
            calibration->has_colours = false;
            return false;
        }
        calibration->has_colours &= count && view_has_colours(&camera->view);
    }
    return true;
}

// Gives how each colour looks on average, over all places of all cameras.
static void mean_colours(const VisionCalibration *calibration, int cameras,
                         double means[COLOUR_COUNT][3])
{
    int count = 0;
    for (int i = 0; i < cameras * STICKERS_MAX; i++) {
        const View *view = &calibration->cameras[i / STICKERS_MAX].view;
        if (!view_sees(view, i % STICKERS_MAX))
            continue;
        count++;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            float rgb[3];
            view_colour(view, i % STICKERS_MAX, colour, rgb);
            for (int channel = 0; channel < 3; channel++)
                means[colour][channel] += (rgb[channel] - means[colour][channel]) / count;
        }
    }
}

bool vision_calibration_use_usual_names(VisionCalibration *calibration, int cameras, Error *error)
{
    FaceColours means = {0};
    uint8_t names[VIEW_HIDDEN + 1] = {[VIEW_HIDDEN] = VIEW_HIDDEN};
    mean_colours(calibration, cameras, means.rgb);
    for (int i = 0; i < 3 * COLOUR_COUNT; i++)
        means.rgb[i / 3][i % 3] += COLOUR_NAMES_FLOOR;
    colour_names_of_faces(&means, names);
    for (int i = 0; i < cameras; i++) {
        CalibratedCamera *camera = &calibration->cameras[i];
        for (int example = 0; example < camera->taught + camera->from_solves; example++) {
            uint8_t *colours = camera->examples[example].colours;
            for (int place = 0; place < sticker_count(camera->view.size); place++)
                colours[place] = names[colours[place]];
        }
    }
    return vision_calibration_fit(calibration, cameras, error);
}

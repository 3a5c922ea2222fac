// pose, preview, open-cameras, grid, findings and colour-plot: what a display needs of the robot.
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "app/display/pictures.h"
#include "calibration/corners.h"
#include "common/base/io/file.h"

#include <math.h>
#include <unistd.h>

enum { PLOT_BYTES_MAX = 512 * 1024, PIXEL_MAX = 100000 };

static bool pose(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters, (void)error;
    *result = app_pose(app);
    return true;
}

static bool preview(App *app, const json_t *parameters, json_t **result, Error *error)
{
    *result = previews_get(app_previews(app), (int)request_integer(parameters, "camera", 0), error);
    return *result != NULL;
}

static bool open_cameras(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    Robot *robot = app_open_unfinished_robot(app, parameters, error);
    if (!robot)
        return false;
    return robot_open_cameras(robot, error);
}

static bool read_corners(const json_t *list, Point2 corners[CORNER_COUNT])
{
    bool ok = !list || json_array_size(list) == CORNER_COUNT;
    for (size_t i = 0; ok && list && i < CORNER_COUNT; i++)
        ok = json_unpack(json_array_get(list, i), "[FF!]", &corners[i].x, &corners[i].y) == 0 &&
             fmax(fabs(corners[i].x), fabs(corners[i].y)) < PIXEL_MAX;
    return ok;
}

static bool place_grid(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    Robot *robot = app_open_robot(app, parameters, error);
    const int camera = (int)request_integer(parameters, "camera", 0);
    Point2 corners[FACE_COUNT][CORNER_COUNT] = {0};
    if (!robot)
        return false;
    if (camera >= app_rig(app)->cameras.count)
        return FAIL(error, ERROR_INPUT, "the rig has no such camera");
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (!read_corners(
                json_object_getn(json_object_get(parameters, "faces"), &FACE_LETTERS[face], 1),
                corners[face]))
            return FAIL(error, ERROR_INPUT, "face %c needs four corners, each [x, y] in pixels",
                        FACE_LETTERS[face]);
    Picture picture;
    if (!robot_take_picture(robot, camera, &picture, error))
        return false;
    RigCalibration *calibration = app_calibration(app);
    CalibratedRig *calibrated = rig_calibration_rig(calibration);
    const bool is_placed =
        corners_place(calibrated, camera, corners, &picture, error) &&
        (request_flag(parameters, "force") || corners_check(calibrated, camera, &picture, error));
    picture_release(&picture);
    if (is_placed)
        return rig_calibration_keep(calibration, robot, "grid", NULL, error);
    rig_calibration_take_back(calibration, robot);
    return false;
}

static bool findings(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters, (void)error;
    *result = app_findings(app);
    return true;
}

static bool colour_plot(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    char path[PATH_MAX];
    previews_plot_path(app_previews(app), path);
    if (access(path, F_OK) != 0)
        return true;
    size_t size = 0;
    char *png = file_read(path, PLOT_BYTES_MAX, &size, error);
    const bool ok =
        png && reply_made(*result = json_pack("{so}", "png", pictures_encode(png, size)), error);
    free(png);
    return ok;
}

static const Parameter CAMERA = {
    .name = "camera", .type = PARAMETER_INTEGER, .most = RIG_CAMERAS_MAX - 1};
static const Parameter FACES = {
    .name = "faces", .type = PARAMETER_JSON, .value = "an object with each face's corners"};
static const Parameter FORCE = {.name = "force", .type = PARAMETER_FLAG};
static const Parameter *const NONE[] = {NULL};

const Command COMMAND_POSE = {
    .name = "pose", .parameters = NONE, .thread = THREAD_MAIN, .handler = pose};
const Command COMMAND_PREVIEW = {.name = "preview",
                                 .parameters = (const Parameter *const[]){&CAMERA, NULL},
                                 .thread = THREAD_PREVIEW,
                                 .handler = preview};
const Command COMMAND_OPEN_CAMERAS = {
    .name = "open-cameras", .parameters = NONE, .thread = THREAD_CONTROL, .handler = open_cameras};
const Command COMMAND_GRID = {.name = "grid",
                              .parameters =
                                  (const Parameter *const[]){&CAMERA, &FACES, &FORCE, NULL},
                              .thread = THREAD_CONTROL,
                              .handler = place_grid};
const Command COMMAND_FINDINGS = {
    .name = "findings", .parameters = NONE, .thread = THREAD_MAIN, .handler = findings};
const Command COMMAND_COLOUR_PLOT = {
    .name = "colour-plot", .parameters = NONE, .thread = THREAD_PREVIEW, .handler = colour_plot};

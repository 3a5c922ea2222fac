// picture: takes one picture. The client saves it, so that the service never writes to a path that
// a client chose.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "app/display/pictures.h"
#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "vision/cameras/cameras.h"
#include "vision/frame.h"
#include "vision/refusal/picture_fault.h"

#include <string.h>

// A picture is shrunk until it is this short in base 64, so that it fits a client's backlog.
enum { SIDE_MAX = 1920, ENCODED_BYTES_MAX = 768 * 1024 };

// The rig of a builder who has no rig file yet.
static const char ANY_CAMERA[] = "[camera]\nwidth = 640\nheight = 480\n";

static bool choose_camera(const RigCameras *cameras, const char *name, int *index, Error *error)
{
    if (!rig_cameras_in_all(cameras))
        return FAIL(error, ERROR_INPUT,
                    "the rig file has no camera; add a [camera] section with a key in it");
    for (*index = 0; *index < rig_cameras_in_all(cameras); ++*index) {
        const char *own = cameras->at[*index].name;
        if (!name || spelling_is_same(name, own) || spelling_is_same(name, own + strlen("camera")))
            return true;
    }
    error_record(error, ERROR_INPUT, "the rig file has no camera \"%s\"; it has",
                 text_quote(name).text);
    for (int i = 0; i < rig_cameras_in_all(cameras); i++)
        error_append(error, " [%s]", cameras->at[i].name);
    return false;
}

static json_t *describe_picture(const Picture *picture, const RigCamera *camera, bool is_simulated,
                                Error *error)
{
    json_t *result = pictures_json(picture, SIDE_MAX, error);
    for (int side = SIDE_MAX / 2;
         json_string_length(json_object_get(result, "jpeg")) > ENCODED_BYTES_MAX; side /= 2) {
        json_decref(result);
        result = pictures_json(picture, side, error);
    }
    json_object_update_new(result,
                           json_pack("{so sb ss*}", "camera", record_text(camera->name),
                                     "simulated", is_simulated, "advice", picture_fault(picture)));
    return result;
}

static json_t *take_with_robot(App *app, const json_t *parameters, Error *error)
{
    Robot *robot = app_open_unfinished_robot(app, parameters, error);
    if (!robot)
        return NULL;
    const RigCameras *cameras = &app_rig(app)->cameras;
    int index = 0;
    Picture picture = {0};
    json_t *result = NULL;
    if (choose_camera(cameras, request_text(parameters, "camera"), &index, error) &&
        robot_take_picture(robot, index, &picture, error))
        result = describe_picture(&picture, &cameras->at[index], app_twin(app) != NULL, error);
    picture_release(&picture);
    return result;
}

// A rig without devices is no robot yet, but its cameras may be real.
static json_t *take_without_robot(const RigCameras *list, const json_t *parameters, Error *error)
{
    int index = 0;
    if (!choose_camera(list, request_text(parameters, "camera"), &index, error))
        return NULL;
    Cameras *cameras = cameras_open(list, error);
    Picture picture = {0};
    json_t *result = NULL;
    if (cameras &&
        frame_take_picture(cameras_get(cameras, index), clock_real_ns(), &picture, error))
        result = describe_picture(&picture, &list->at[index], false, error);
    picture_release(&picture);
    cameras_free(cameras);
    return result;
}

static json_t *take_alone(App *app, const json_t *parameters, Error *error)
{
    Rig rig;
    Error lack;
    const bool is_read = request_text(parameters, "rig")
                             ? request_unfinished_rig(parameters, &rig, &lack, error)
                             : rig_parse_unfinished(ANY_CAMERA, "", 0, &rig, &lack, error);
    if (!is_read)
        return NULL;
    return rig.wiring.device_count ? take_with_robot(app, parameters, error)
                                   : take_without_robot(&rig.cameras, parameters, error);
}

static bool take_picture(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const bool has_robot = app_is_service(app) || request_flag(parameters, "twin");
    *result =
        has_robot ? take_with_robot(app, parameters, error) : take_alone(app, parameters, error);
    return *result != NULL;
}

static const Parameter PICTURE_FILE = {.name = "file",
                                       .type = PARAMETER_TEXT,
                                       .value = "FILE",
                                       .help = "ends in .jpg or .png (default picture.jpg)",
                                       .is_operand = true,
                                       .is_local = true};
static const Parameter CAMERA = {.name = "camera",
                                 .type = PARAMETER_TEXT,
                                 .value = "NAME",
                                 .help = "as in [camera NAME] (default: the first)"};

const Command COMMAND_PICTURE = {
    .name = "picture",
    .summary = "Save a picture from a camera",
    .usage = "[FILE] [--camera NAME] [--rig FILE]",
    .examples = "fourfold picture\nfourfold picture lower.png --camera lower",
    .parameters = (const Parameter *const[]){&PICTURE_FILE, &CAMERA, &PARAMETER_RIG,
                                             &PARAMETER_TWIN, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .handler = take_picture,
};

// pose, preview, open-cameras, grid and colour-plot: what a display needs of the robot.
#include "app/display/pictures.h"
#include "app/core/robot.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "calibration/corners.h"
#include "common/base/io/file.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { PLOT_BYTES_MAX = 512 * 1024, PIXEL_MAX = 100000 };

static bool pose(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters, (void)error;
    *result = host_pose(host);
    return true;
}

static bool preview(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    *result = viewfinder_preview(&host->service->viewfinder,
                                 (int)request_integer(parameters, "camera", 0), error);
    return *result != NULL;
}

static bool open_cameras(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    Plant *plant = plant_of(host, parameters, error);
    return plant && station_connect_cameras(&plant->station, error);
}

static bool read_corners(const json_t *list, Point2 corners[CORNER_COUNT])
{
    bool ok = !list || json_array_size(list) == CORNER_COUNT;
    for (size_t i = 0; ok && list && i < CORNER_COUNT; i++)
        ok = json_unpack(json_array_get(list, i), "[FF!]", &corners[i].x, &corners[i].y) == 0 &&
             fmax(fabs(corners[i].x), fabs(corners[i].y)) < PIXEL_MAX;
    return ok;
}

static bool place_grid(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    Plant *plant = plant_of(host, parameters, error);
    const int camera = (int)request_integer(parameters, "camera", 0);
    Point2 corners[FACE_COUNT][CORNER_COUNT] = {0};
    if (!plant)
        return false;
    if (camera >= plant->fitted.rig.cameras.count)
        return FAIL(error, ERROR_INPUT, "the rig has no such camera");
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (!read_corners(
                json_object_getn(json_object_get(parameters, "faces"), &FACE_LETTERS[face], 1),
                corners[face]))
            return FAIL(error, ERROR_INPUT, "face %c needs four corners, each [x, y] in pixels",
                        FACE_LETTERS[face]);
    return plant_keep_calibration(plant, corners_place(&plant->fitted, camera, corners, error),
                                  error);
}

static bool colour_plot(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    Viewfinder *viewfinder = &host->service->viewfinder;
    char path[PATH_MAX];
    pthread_mutex_lock(&viewfinder->lock);
    memcpy(path, viewfinder->plot_path, sizeof path);
    pthread_mutex_unlock(&viewfinder->lock);
    if (access(path, F_OK) != 0)
        return true;
    size_t size = 0;
    char *png = file_read(path, PLOT_BYTES_MAX, &size, error);
    const bool ok =
        png && reply_made(*result = json_pack("{so}", "png", pictures_encode(png, size)), error);
    free(png);
    return ok;
}

static const Parameter CAMERA = {"camera", PARAMETER_INTEGER, .most = RIG_CAMERAS_MAX - 1};
static const Parameter FACES = {"faces", PARAMETER_JSON,
                                .value = "an object with each face's corners"};
static const Parameter *const NONE[] = {NULL};

const Method METHOD_POSE = {"pose", .parameters = NONE, .venue = VENUE_INSTANT, .handler = pose};
const Method METHOD_PREVIEW = {"preview", .parameters = (const Parameter *const[]){&CAMERA, NULL},
                               .venue = VENUE_VIEWFINDER, .handler = preview};
const Method METHOD_OPEN_CAMERAS = {"open-cameras", .parameters = NONE, .venue = VENUE_CONTROL,
                                    .handler = open_cameras};
const Method METHOD_GRID = {"grid", .parameters = (const Parameter *const[]){&CAMERA, &FACES, NULL},
                            .venue = VENUE_CONTROL, .handler = place_grid};
const Method METHOD_COLOUR_PLOT = {"colour-plot", .parameters = NONE, .venue = VENUE_VIEWFINDER,
                                   .handler = colour_plot};

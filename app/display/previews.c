// However many ask, a camera is looked at only a few times a second.
#include "app/display/previews.h"

#include "app/display/pictures.h"
#include "calibration/corners.h"
#include "common/base/clock.h"
#include "common/base/io/text.h"

enum { PREVIEW_MS = 200, PREVIEW_SIDE = 640 };

void viewfinder_init(Viewfinder *viewfinder)
{
    *viewfinder = (Viewfinder){0};
    pthread_mutex_init(&viewfinder->lock, NULL);
}

void viewfinder_release(Viewfinder *viewfinder)
{
    viewfinder_aim(viewfinder, NULL, NULL, "");
    pthread_mutex_destroy(&viewfinder->lock);
}

static json_t *view_of(const CalibratedRig *fitted, int index)
{
    const RigCamera *camera = &fitted->rig.cameras.at[index];
    json_t *faces = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        Point2 at[CORNER_COUNT];
        if (corners_of_face(fitted, index, face, at))
            json_object_setn_new(faces, &FACE_LETTERS[face], 1,
                                 json_pack("[[ff][ff][ff][ff]]", at[0].x, at[0].y, at[1].x, at[1].y,
                                           at[2].x, at[2].y, at[3].x, at[3].y));
    }
    return json_pack("{ss si si sb so}", "name", camera->name, "size", fitted->rig.kinematics.size,
                     "cameras", fitted->rig.cameras.count, "located", camera->is_located, "faces",
                     faces);
}

void viewfinder_aim(Viewfinder *viewfinder, const CalibratedRig *fitted, Camera *const *cameras,
                    const char *plot_path)
{
    pthread_mutex_lock(&viewfinder->lock);
    json_decref(viewfinder->views);
    viewfinder->views = cameras ? json_array() : NULL;
    viewfinder->count = cameras ? fitted->rig.cameras.count : 0;
    *viewfinder->plot_path = '\0';
    text_append(viewfinder->plot_path, sizeof viewfinder->plot_path, "%s", plot_path);
    for (int i = 0; i < RIG_CAMERAS_MAX; i++) {
        json_decref(viewfinder->previews[i]);
        viewfinder->previews[i] = NULL;
        if (i < viewfinder->count) {
            viewfinder->cameras[i] = cameras[i];
            json_array_append_new(viewfinder->views, view_of(fitted, i));
        }
    }
    pthread_mutex_unlock(&viewfinder->lock);
}

static bool look_again(Viewfinder *viewfinder, int index, Error *error)
{
    Camera *camera = viewfinder->cameras[index];
    Picture picture = {0};
    json_t *preview =
        camera->peek(camera, &picture, error) ? pictures_json(&picture, PREVIEW_SIDE, error) : NULL;
    picture_release(&picture);
    if (!preview)
        return viewfinder->previews[index] && error->kind == ERROR_BUSY;
    json_object_update(preview, json_array_get(viewfinder->views, (size_t)index));
    json_decref(viewfinder->previews[index]);
    viewfinder->previews[index] = preview;
    viewfinder->previewed_ns[index] = clock_real_ns();
    return true;
}

json_t *viewfinder_preview(Viewfinder *viewfinder, int camera, Error *error)
{
    pthread_mutex_lock(&viewfinder->lock);
    const bool is_fresh =
        viewfinder->previews[camera] &&
        clock_real_ns() < viewfinder->previewed_ns[camera] + PREVIEW_MS * NS_PER_MS;
    const bool ok =
        camera < viewfinder->count
            ? is_fresh || look_again(viewfinder, camera, error)
            : FAIL(error, ERROR_FAILED, "the rig has no such camera, or it is not open");
    json_t *preview = ok ? json_deep_copy(viewfinder->previews[camera]) : NULL;
    pthread_mutex_unlock(&viewfinder->lock);
    return preview;
}

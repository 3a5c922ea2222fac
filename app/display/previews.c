// Takes previews. However many clients ask, a camera is looked at only a few times a second.
#include "app/display/previews.h"

#include "app/display/pictures.h"
#include "calibration/corners.h"
#include "common/base/clock.h"
#include "common/base/io/text.h"

#include <string.h>

enum { PREVIEW_MS = 200, PREVIEW_SIDE = 640 };

void previews_init(Previews *previews)
{
    *previews = (Previews){0};
    pthread_mutex_init(&previews->lock, NULL);
}

void previews_release(Previews *previews)
{
    previews_set_cameras(previews, NULL, NULL, "");
    pthread_mutex_destroy(&previews->lock);
}

static json_t *view_of(const CalibratedRig *calibrated, int index)
{
    const RigCamera *camera = &calibrated->rig.cameras.at[index];
    json_t *faces = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        Point2 at[CORNER_COUNT];
        if (corners_of_face(calibrated, index, face, at))
            json_object_setn_new(faces, &FACE_LETTERS[face], 1,
                                 json_pack("[[ff][ff][ff][ff]]", at[0].x, at[0].y, at[1].x, at[1].y,
                                           at[2].x, at[2].y, at[3].x, at[3].y));
    }
    return json_pack("{ss si si sb so}", "name", camera->name, "size",
                     calibrated->rig.kinematics.size, "cameras",
                     rig_cameras_in_all(&calibrated->rig.cameras), "located", camera->is_located,
                     "faces", faces);
}

void previews_set_cameras(Previews *previews, const CalibratedRig *calibrated,
                          Camera *const *cameras, const char *plot_path)
{
    pthread_mutex_lock(&previews->lock);
    json_decref(previews->views);
    previews->views = cameras ? json_array() : NULL;
    previews->count = cameras ? rig_cameras_in_all(&calibrated->rig.cameras) : 0;
    *previews->plot_path = '\0';
    text_append(previews->plot_path, sizeof previews->plot_path, "%s", plot_path);
    for (int i = 0; i < RIG_CAMERAS_MAX; i++) {
        json_decref(previews->latest[i]);
        previews->latest[i] = NULL;
        if (i < previews->count) {
            previews->cameras[i] = cameras[i];
            json_array_append_new(previews->views, view_of(calibrated, i));
        }
    }
    pthread_mutex_unlock(&previews->lock);
}

static bool take_preview(Previews *previews, int index, Error *error)
{
    Camera *camera = previews->cameras[index];
    Picture picture = {0};
    json_t *preview =
        camera->peek(camera, &picture, error) ? pictures_json(&picture, PREVIEW_SIDE, error) : NULL;
    picture_release(&picture);
    if (!preview)
        return previews->latest[index] && error->kind == ERROR_BUSY;
    json_object_update(preview, json_array_get(previews->views, (size_t)index));
    json_decref(previews->latest[index]);
    previews->latest[index] = preview;
    previews->previewed_ns[index] = clock_real_ns();
    return true;
}

static bool refresh(Previews *previews, int camera, Error *error)
{
    if (camera >= previews->count)
        return FAIL(error, ERROR_FAILED, "the rig has no such camera, or it is not open");
    const int64_t stale_ns = previews->previewed_ns[camera] + PREVIEW_MS * NS_PER_MS;
    if (previews->latest[camera] && clock_real_ns() < stale_ns)
        return true;
    return take_preview(previews, camera, error);
}

json_t *previews_get(Previews *previews, int camera, Error *error)
{
    pthread_mutex_lock(&previews->lock);
    json_t *preview =
        refresh(previews, camera, error) ? json_deep_copy(previews->latest[camera]) : NULL;
    pthread_mutex_unlock(&previews->lock);
    return preview;
}

void previews_plot_path(Previews *previews, char path[PATH_MAX])
{
    pthread_mutex_lock(&previews->lock);
    memcpy(path, previews->plot_path, PATH_MAX);
    pthread_mutex_unlock(&previews->lock);
}

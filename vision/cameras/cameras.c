// Opens each of a rig's cameras as the kind that it is.
#include "vision/cameras/cameras.h"

#include "common/base/memory.h"
#include "vision/cameras/file_camera.h"

struct Cameras {
    FileCamera files[RIG_CAMERAS_MAX];
};

Cameras *cameras_open(const Rig *rig, Error *error)
{
    Cameras *cameras = memory_new(1, sizeof *cameras, error);
    for (int i = 0; cameras && i < rig->camera_count; i++) {
        const RigCamera *settings = &rig->cameras[i];
        if (file_camera_wanted(settings) ? file_camera_init(&cameras->files[i], settings, error)
                                         : FAIL(error, ERROR_FAILED, "only file:PATH works"))
            continue;
        error_add_context(error, "[%s]", settings->name);
        cameras_free(cameras);
        return NULL;
    }
    return cameras;
}

Camera *cameras_get(Cameras *cameras, int index)
{
    return &cameras->files[index].camera;
}

void cameras_free(Cameras *cameras)
{
    for (int i = 0; cameras && i < RIG_CAMERAS_MAX; i++)
        file_camera_release(&cameras->files[i]);
    free(cameras);
}

bool cameras_list(void (*found)(void *context, const char *id, const char *model), void *context,
                  Error *error)
{
    (void)found, (void)context, (void)error;
    return true;
}

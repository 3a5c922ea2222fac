// Opens each of a rig's cameras as the kind that it is.
#include "vision/cameras/cameras.h"

#include "common/base/memory.h"
#include "vision/cameras/file_camera.h"
#include "vision/cameras/live/live_camera.h"

// Each camera is either in `files` or in `lives`, at its index in the rig.
struct Cameras {
    FileCamera files[RIG_CAMERAS_MAX];
    LiveCamera lives[RIG_CAMERAS_MAX];
    bool is_notice_taken;
};

static bool start(Cameras *cameras, int index, const RigCamera *settings, Error *error)
{
    return file_camera_wanted(settings)
               ? file_camera_init(&cameras->files[index], settings, error)
               : live_camera_start(&cameras->lives[index], settings, error);
}

static bool start_all(Cameras *cameras, const RigCameras *list, Error *error)
{
    // Those with a device go first, or one that takes any camera might take theirs.
    for (int named = 1; named >= 0; named--)
        for (int i = 0; i < rig_cameras_in_all(list); i++) {
            const RigCamera *settings = &list->at[i];
            if ((settings->device[0] != '\0') == named && !start(cameras, i, settings, error))
                return FAIL_IN(error, "[%s]", settings->name);
        }
    for (int i = 0; i < rig_cameras_in_all(list); i++)
        if (cameras->lives[i].sensor && !live_camera_lock(&cameras->lives[i], error))
            return FAIL_IN(error, "[%s]", list->at[i].name);
    return true;
}

Cameras *cameras_open(const RigCameras *list, Error *error)
{
    Cameras *cameras = memory_new(1, sizeof *cameras, error);
    if (cameras && start_all(cameras, list, error))
        return cameras;
    cameras_free(cameras);
    return NULL;
}

Camera *cameras_get(Cameras *cameras, int index)
{
    LiveCamera *live = &cameras->lives[index];
    return live->sensor ? &live->stream.camera : &cameras->files[index].camera;
}

const CameraReport *cameras_report(const Cameras *cameras, int index)
{
    return cameras->lives[index].sensor ? &cameras->lives[index].report : NULL;
}

bool cameras_take_notice(Cameras *cameras, Error *notice)
{
    *notice = (Error){0};
    for (int i = 0; !cameras->is_notice_taken && i < RIG_CAMERAS_MAX; i++) {
        const LiveCamera *live = &cameras->lives[i];
        const MissedLock *clamped = live->report.clamped_gain;
        if (clamped)
            error_append(notice, "%s[%s] %s: %s", *notice->message ? "; " : "",
                         live->stream.settings.name, clamped->detail, clamped->remedy);
    }
    cameras->is_notice_taken = true;
    return *notice->message;
}

void cameras_free(Cameras *cameras)
{
    for (int i = 0; cameras && i < RIG_CAMERAS_MAX; i++) {
        file_camera_release(&cameras->files[i]);
        live_camera_release(&cameras->lives[i]);
    }
    free(cameras);
}

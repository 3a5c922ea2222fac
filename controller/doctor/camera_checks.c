// Checks that each camera streams.
#include "controller/doctor/camera_checks.h"

#include "common/base/clock.h"
#include "vision/cameras/cameras.h"

static bool conclude(const Doctor *doctor, const char *check, bool ok, const Error *said,
                     const char *mend)
{
    doctor->report(doctor->context, &(Finding){check, ok ? VERDICT_OK : VERDICT_FAULT,
                                               said->message, ok ? "" : mend});
    return ok;
}

void doctor_check_cameras(const Doctor *doctor, const Rig *rig)
{
    Error said;
    Cameras *cameras = cameras_open(rig, &said);
    const char *mend = "check the cable, that rpicam-hello --list-cameras shows it, and that you "
                       "are in the group video";
    if (!cameras)
        conclude(doctor, "camera", false, &said, mend);
    for (int i = 0; cameras && i < rig->camera_count; i++) {
        Camera *camera = cameras_get(cameras, i);
        Frame frame;
        const bool streams = camera->frame_after(camera, clock_real_ns(), &frame, &said);
        if (streams) {
            error_record(&said, ERROR_NONE, "[%s] gives frames of %d by %d", rig->cameras[i].name,
                         frame.width, frame.height);
            camera->give_back(camera, &frame);
        }
        conclude(doctor, "camera", streams, &said, mend);
    }
    cameras_free(cameras);
}

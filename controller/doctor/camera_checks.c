// Checks that each camera streams, and shows what it sees and what could not be locked on it.
#include "controller/doctor/camera_checks.h"

#include "common/base/clock.h"
#include "vision/cameras/cameras.h"
#include "vision/frame.h"
#include "vision/refusal/picture_fault.h"

static const char CHECK_CABLE[] = "check the cable, that rpicam-hello --list-cameras shows it, and "
                                  "that you are in the group video";

static void report_finding(const Doctor *doctor, const char *check, FindingStatus status,
                           const Error *detail, const char *remedy)
{
    doctor->report(doctor->context, &(Finding){check, status, detail->message,
                                               status >= FINDING_WARNING ? remedy : ""});
}

static void check_frames(const Doctor *doctor, const char *name, Camera *camera)
{
    Error detail;
    Picture picture = {0};
    if (!frame_take_picture(camera, clock_real_ns(), &picture, &detail)) {
        doctor_report_error(doctor, "camera", FINDING_FAULT, &detail, CHECK_CABLE);
        return;
    }
    error_record(&detail, ERROR_NONE, "[%s] gives frames of %d by %d", name, picture.width,
                 picture.height);
    report_finding(doctor, "camera", FINDING_OK, &detail, "");
    const char *fault = picture_fault(&picture);
    picture_release(&picture);
    if (!fault)
        return;
    error_record(&detail, ERROR_NONE, "[%s] gives a poor picture", name);
    report_finding(doctor, "picture", FINDING_WARNING, &detail, fault);
}

static void check_crop(const Doctor *doctor, const char *name, const CameraReport *report)
{
    const Region crop = report->crop;
    Error detail;
    if (!crop.width || !report->sensor_width || !report->sensor_height) {
        error_record(&detail, ERROR_NONE, "[%s] does not say which part of its sensor it shows",
                     name);
        report_finding(doctor, "camera crop", FINDING_SKIPPED, &detail, "");
        return;
    }
    error_record(&detail, ERROR_NONE,
                 "[%s] shows %d by %d pixels from (%d, %d) of a sensor of %d by %d: %.0f%% of its "
                 "width and %.0f%% of its height",
                 name, crop.width, crop.height, crop.x, crop.y, report->sensor_width,
                 report->sensor_height, 100.0 * crop.width / report->sensor_width,
                 100.0 * crop.height / report->sensor_height);
    report_finding(
        doctor, "camera crop", report->is_narrowed ? FINDING_WARNING : FINDING_OK, &detail,
        "it keeps the view that release 0.1.0 calibrated; for the full view, run fourfold "
        "calibrate camera and then fourfold calibrate colours");
}

static void check_locks(const Doctor *doctor, const char *name, const CameraReport *report)
{
    Error detail;
    for (int i = 0; i < report->missed_count; i++) {
        error_record(&detail, ERROR_NONE, "[%s] %s", name, report->missed[i].detail);
        report_finding(doctor, "camera locks", FINDING_WARNING, &detail, report->missed[i].remedy);
    }
    if (report->missed_count)
        return;
    error_record(&detail, ERROR_NONE,
                 "[%s] has a fixed frame rate, exposure, gain, white balance and focus", name);
    report_finding(doctor, "camera locks", FINDING_OK, &detail, "");
}

void doctor_check_cameras(const Doctor *doctor, const Rig *rig)
{
    Error detail;
    Cameras *cameras = cameras_open(&rig->cameras, &detail);
    if (!cameras) {
        doctor_report_error(doctor, "camera", FINDING_FAULT, &detail, CHECK_CABLE);
        return;
    }
    for (int i = 0; i < rig_cameras_in_all(&rig->cameras); i++) {
        const char *name = rig->cameras.at[i].name;
        const CameraReport *report = cameras_report(cameras, i);
        check_frames(doctor, name, cameras_get(cameras, i));
        if (report) {
            check_crop(doctor, name, report);
            check_locks(doctor, name, report);
        }
    }
    cameras_free(cameras);
}

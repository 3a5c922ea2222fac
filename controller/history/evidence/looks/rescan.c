// Loads a look's pictures as the frames that the robot had, so that the same code reads and judges
// them.
#include "controller/history/evidence/looks/rescan.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/picture_file.h"
#include "controller/diagnosis.h"
#include "vision/photos/annotate.h"
#include "vision/robot/sampled_places.h"

#include <string.h>

typedef struct {
    const FrameLog *log;
    size_t look;
    CapturedFrames frames;
    Observations *observations;
    Scan *scan;
    bool is_sure;
    Error refusal; // unless it is sure
} Rescan;

static bool load_frame(Rescan *rescan, size_t index, Error *error)
{
    const RecordedFrame *recorded = &rescan->log->frames[index];
    CapturedFrame frame = {.camera = recorded->camera};
    memcpy(frame.stickers, recorded->stickers, sizeof frame.stickers);
    char path[PATH_MAX];
    if (!cancel_check(error) || !evidence_frame_path(rescan->log->evidence, index, path, error) ||
        !picture_read(path, INT16_MAX, &frame.picture, error))
        return false;
    const size_t before = rescan->frames.count;
    captured_frames_add(&rescan->frames, &frame);
    return rescan->frames.count > before ||
           FAIL(error, ERROR_FAILED, "the frames of look %zu need too much memory",
                rescan->look + 1);
}

static bool annotate_one(const Rescan *rescan, size_t index, const char *folder, Error *error)
{
    const CapturedFrame *frame = &rescan->frames.items[index];
    const size_t number = rescan->log->looks[rescan->look].first + index + 1;
    char name[32] = "";
    char caption[RIG_NAME_MAX + 64] = "";
    char path[PATH_MAX];
    Patch patches[STICKERS_MAX];
    text_append(name, sizeof name, "frame-%03zu-seen.png", number);
    text_append(caption, sizeof caption, "look %zu, %s: %s", rescan->look + 1,
                rescan->log->rig->cameras.at[frame->camera].name,
                rescan->is_sure ? "accepted" : "refused");
    sampled_places_find(rescan->observations, frame->camera, &frame->picture, frame->stickers,
                        patches);
    const SampledFrame sampled = {&frame->picture, rescan->log->rig->kinematics.size, patches,
                                  frame->stickers, caption};
    return cancel_check(error) && file_make_folders(folder, error) &&
           file_join_path(path, folder, name, error) &&
           annotate_frame(&sampled, rescan->scan, path, error);
}

// A refusal is no failure here.
static bool read_and_annotate(Rescan *rescan, const VisionCalibration *calibration,
                              const char *folder, Error *error)
{
    const RecordedLook *look = &rescan->log->looks[rescan->look];
    *rescan->scan = (Scan){0};
    bool ok = (rescan->observations = observations_new(rescan->log->rig, calibration, error));
    for (size_t i = look->first; ok && i <= look->last; i++)
        ok = load_frame(rescan, i, error);
    rescan->is_sure = ok && diagnosis_read_again(&rescan->frames, rescan->observations,
                                                 rescan->scan, &rescan->refusal);
    for (size_t i = 0; ok && folder && i < rescan->frames.count; i++)
        ok = annotate_one(rescan, i, folder, error);
    observations_free(rescan->observations);
    return ok;
}

bool rescan_look(const FrameLog *log, size_t look, const VisionCalibration *calibration,
                 const char *folder, Scan *scan, Error *error)
{
    Rescan rescan = {.log = log, .look = look, .scan = scan};
    bool ok = read_and_annotate(&rescan, calibration, folder, error);
    if (ok && !rescan.is_sure) {
        diagnosis_explain(&rescan.frames, log->rig, calibration, &rescan.refusal);
        error_add_context(&rescan.refusal, "look %zu of %zu", look + 1, log->look_count);
        ok = FAIL_AS(error, &rescan.refusal);
    }
    captured_frames_release(&rescan.frames);
    return ok;
}

bool rescan_annotate_all(const FrameLog *log, const VisionCalibration *calibration,
                         const char *folder, Error *error)
{
    bool ok = true;
    for (size_t look = 0; ok && look < log->look_count; look++) {
        Scan scan;
        Rescan rescan = {.log = log, .look = look, .scan = &scan};
        ok = read_and_annotate(&rescan, calibration, folder, error);
        captured_frames_release(&rescan.frames);
    }
    return ok;
}

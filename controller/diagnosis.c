// Judges each frame by itself, and then looks for a mirror. A cube looks much the same in a mirror,
// so that shows only in that the mirrored frames can be read.
#include "controller/diagnosis.h"

#include "common/base/cancel.h"
#include "common/picture/opencv.h"
#include "vision/refusal/picture_fault.h"

#include <string.h>

// A way to read a look's frames.
typedef struct {
    unsigned cameras; // as bits: those whose frames are mirrored left to right
    int quarters; // by which those are then turned
} Mirroring;

typedef struct {
    const CapturedFrames *frames;
    const Rig *rig;
    const VisionCalibration *calibration;
} RefusedLook;

static bool add_frames(const CapturedFrames *frames, Mirroring mirroring,
                       Observations *observations, Error *error)
{
    for (size_t i = captured_frames_last_look(frames); i < frames->count; i++) {
        const CapturedFrame *frame = &frames->items[i];
        const bool mirrors = mirroring.cameras >> frame->camera & 1;
        Picture mirrored = {0};
        const bool ok =
            cancel_check(error) &&
            (!mirrors ||
             opencv_rotate(&frame->picture, true, mirroring.quarters, &mirrored, error)) &&
            observations_add(observations, frame->camera, mirrors ? &mirrored : &frame->picture,
                             frame->stickers, error);
        picture_release(&mirrored);
        if (!ok)
            return FAIL_IN(error, "[%s]", observations->rig->cameras.at[frame->camera].name);
    }
    return true;
}

static bool resolve(Observations *observations, Scan *scan, Error *error)
{
    const VisionTuning tuning = vision_tuning_default();
    return observations_resolve(observations, &tuning, scan, &(double){0}, error);
}

bool diagnosis_read_again(const CapturedFrames *frames, Observations *observations, Scan *scan,
                          Error *error)
{
    *scan = (Scan){0};
    return add_frames(frames, (Mirroring){0}, observations, error) &&
           resolve(observations, scan, error);
}

// How far the reading of a look gets.
typedef enum { REACHES_NOTHING, REACHES_GRIDS, REACHES_CUBE } Reach;

static Reach try_reading(const RefusedLook *look, Mirroring mirroring)
{
    Error ignored;
    Observations *observations = observations_new(look->rig, look->calibration, &ignored);
    Reach reach = REACHES_NOTHING;
    if (observations && add_frames(look->frames, mirroring, observations, &ignored))
        reach = resolve(observations, &(Scan){0}, &ignored) ? REACHES_CUBE : REACHES_GRIDS;
    observations_free(observations);
    return reach;
}

// A look that ended at a frame without a grid lacks the later frames, so it can reach no cube.
static bool reads_better_mirrored(const RefusedLook *look, unsigned cameras, Reach as_taken)
{
    return try_reading(look, (Mirroring){cameras, 0}) > as_taken ||
           try_reading(look, (Mirroring){cameras, 2}) > as_taken;
}

// The mirror image of a cube is a cube too. So of two cameras that disagree, either may be the
// mirrored one.
static bool explain_by_mirror(const RefusedLook *look, Reach as_taken, Error *error)
{
    const RigCameras *cameras = &look->rig->cameras;
    Error names = {0};
    for (int i = 0; i < cameras->count; i++)
        if (reads_better_mirrored(look, 1U << i, as_taken))
            error_append(&names, "%s[%s]", *names.message ? " or " : "", cameras->at[i].name);
    if (!*names.message && cameras->count > 1 &&
        reads_better_mirrored(look, (1U << cameras->count) - 1, as_taken))
        error_append(&names, "every camera");
    if (!*names.message)
        return false;
    error_record(error, ERROR_FAILED,
                 "%s: the picture is mirrored, so the scan was refused. Turn the camera's "
                 "mirroring off, or calibrate the camera",
                 names.message);
    return true;
}

// Blames the first frame in which `judge` finds a fault, unless the message has that fault already.
// A calibrated camera need not have the cube in its middle, so it is judged only as any picture is.
static bool explain_by_frame(const RefusedLook *look, const char *(*judge)(const Picture *),
                             Error *error)
{
    const CapturedFrames *frames = look->frames;
    for (size_t i = captured_frames_last_look(frames); i < frames->count; i++) {
        const RigCamera *camera = &look->rig->cameras.at[frames->items[i].camera];
        const char *fault = (camera->is_located ? picture_fault : judge)(&frames->items[i].picture);
        if (fault && !strstr(error->message, fault))
            error_add_context(error, "[%s]: %s. " SCAN_WAS_REFUSED, camera->name, fault);
        if (fault)
            return true;
    }
    return false;
}

// Resolving has already judged each calibrated camera's first frame against its view.
void diagnosis_explain(const CapturedFrames *frames, const Rig *rig,
                       const VisionCalibration *calibration, Error *error)
{
    const RefusedLook look = {frames, rig, calibration};
    if (captured_frames_last_look(frames) == frames->count)
        return;
    const Reach as_taken = try_reading(&look, (Mirroring){0});
    if (as_taken == REACHES_CUBE || !cancel_check(NULL))
        return;
    if (!explain_by_frame(&look, picture_fault_of_cube, error) &&
        !explain_by_mirror(&look, as_taken, error))
        explain_by_frame(&look, picture_fault_of_framing, error);
}

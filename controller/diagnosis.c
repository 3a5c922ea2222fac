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

static bool reaches_mirrored(const RefusedLook *look, unsigned cameras, Reach wanted)
{
    return try_reading(look, (Mirroring){cameras, 0}) >= wanted ||
           try_reading(look, (Mirroring){cameras, 2}) >= wanted;
}

// The mirror image of a cube is a cube too. So of two cameras that disagree, either may be the
// mirrored one.
static bool explain_by_mirror(const RefusedLook *look, Reach wanted, Error *error)
{
    const RigCameras *cameras = &look->rig->cameras;
    Error names = {0};
    for (int i = 0; i < cameras->count; i++)
        if (reaches_mirrored(look, 1U << i, wanted))
            error_append(&names, "%s[%s]", *names.message ? " or " : "", cameras->at[i].name);
    if (!*names.message && cameras->count > 1 &&
        reaches_mirrored(look, (1U << cameras->count) - 1, wanted))
        error_append(&names, "every camera");
    if (!*names.message)
        return false;
    error_record(error, ERROR_FAILED, "%s: %s", names.message, FAULT_MIRRORED);
    return true;
}

// Judges the frames in turn, and blames the first that has a fault, unless the message has that
// fault already. Only a face-on camera that is not calibrated must have the cube in its middle.
static bool explain_by_frame(const RefusedLook *look, const char *(*judge)(const Picture *),
                             Error *error)
{
    const CapturedFrames *frames = look->frames;
    for (size_t i = captured_frames_last_look(frames); i < frames->count; i++) {
        const RigCamera *camera = &look->rig->cameras.at[frames->items[i].camera];
        const Picture *picture = &frames->items[i].picture;
        const char *fault = camera->is_located    ? picture_fault(picture)
                            : camera->other_faces ? picture_fault_of_cube(picture)
                                                  : judge(picture);
        if (fault && !strstr(error->message, fault))
            error_add_context(error, "[%s]: %s. " SCAN_WAS_REFUSED, camera->name, fault);
        if (fault)
            return true;
    }
    return false;
}

// A mirror puts the fingers in other rows, and the look may then end at a frame without a grid. It
// lacks the later frames, so only its grids can show the mirror. From a corner, a cube looks too
// much like its mirror image for that.
static bool may_lose_grid_in_mirror(const RigCameras *cameras)
{
    for (int i = 0; i < cameras->count; i++)
        if (cameras->at[i].other_faces)
            return false;
    return true;
}

static bool names_a_fault(const Error *error)
{
    return strstr(error->message, SCAN_WAS_REFUSED) || strstr(error->message, FAULT_MIRRORED) ||
           strstr(error->message, FAULT_COVERED);
}

// Resolving has already judged each calibrated camera's first frame against its view.
void diagnosis_explain(const CapturedFrames *frames, const Rig *rig,
                       const VisionCalibration *calibration, Error *error)
{
    const RefusedLook look = {frames, rig, calibration};
    if (captured_frames_last_look(frames) == frames->count)
        return;
    if (names_a_fault(error))
        return;
    const Reach as_taken = try_reading(&look, (Mirroring){0});
    if (as_taken == REACHES_CUBE || !cancel_check(NULL))
        return;
    if (explain_by_frame(&look, picture_fault_of_cube, error))
        return;
    if (explain_by_mirror(&look, REACHES_CUBE, error))
        return;
    if (explain_by_frame(&look, picture_fault_of_framing, error))
        return;
    if (as_taken == REACHES_NOTHING && may_lose_grid_in_mirror(&rig->cameras))
        explain_by_mirror(&look, REACHES_GRIDS, error);
}

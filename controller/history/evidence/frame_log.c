// Reads the list of an evidence's frames, and the cube from their pictures.
#include "controller/history/evidence/frame_log.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/picture/picture_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool fits_rotation(const RecordedFrame *frame, int size, Symmetry rotation)
{
    for (int place = 0; place < sticker_count(size); place++)
        if (frame->stickers[place] >= 0 &&
            symmetry_move_sticker(rotation, size, frame->stickers[place]) != place)
            return false;
    return true;
}

static bool read_stickers(const json_t *list, int size, RecordedFrame *frame)
{
    for (int place = 0; place < sticker_count(size); place++) {
        const json_t *item = json_array_get(list, (size_t)place);
        if (!json_is_integer(item) || json_integer_value(item) < -1 ||
            json_integer_value(item) >= sticker_count(size))
            return false;
        frame->stickers[place] = (int)json_integer_value(item);
    }
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++)
        frame->orientations |= (uint32_t)fits_rotation(frame, size, rotation) << rotation;
    return frame->orientations != 0;
}

// Appends a frame to the log, and to its look.
static bool add_frame(FrameLog *log, json_t *item, Error *error)
{
    RecordedFrame *frame = &log->frames[log->count];
    json_int_t look = 0;
    json_int_t camera = 0;
    if (json_unpack(item, "{sI sI sF}", "look", &look, "camera", &camera, "at", &frame->at_ms) != 0)
        return FAIL(error, ERROR_FAILED, "it lacks look, camera or at");
    if (camera < 0 || camera >= log->rig->cameras.count)
        return FAIL(error, ERROR_FAILED, "the rig has no camera %lld", camera);
    frame->camera = (int)camera;
    if (!read_stickers(json_object_get(item, "stickers"), log->rig->kinematics.size, frame))
        return FAIL(error, ERROR_FAILED, "its stickers are no view of a cube");
    if (look == (json_int_t)log->look_count + 1)
        log->looks[log->look_count++].first = log->count;
    else if (look < 1 || look != (json_int_t)log->look_count)
        return FAIL(error, ERROR_FAILED, "its look, %lld, is out of order", look);
    log->looks[look - 1].last = log->count++;
    return true;
}

static bool check_files(const FrameLog *log, Error *error)
{
    json_int_t bytes = 0;
    for (size_t i = 0; i < log->count; i++) {
        char path[PATH_MAX];
        struct stat status;
        if (!evidence_frame_path(log->evidence, i, path, error))
            return false;
        const json_t *item = json_array_get(json_object_get(log->evidence->record, "frames"), i);
        const char *file = json_string_value(json_object_get(item, "file"));
        const char *name = strrchr(path, '/') + 1;
        if (!file || strcmp(file, name) != 0)
            return FAIL(error, ERROR_FAILED, "frame %zu: its file must be %s", i + 1, name);
        if (stat(path, &status) != 0)
            return FAIL(error, ERROR_FAILED, "cannot read %s: %s", path, strerror(errno));
        bytes += status.st_size;
    }
    const json_int_t recorded =
        json_integer_value(json_object_get(log->evidence->record, "frame_bytes"));
    return bytes == recorded ||
           FAIL(error, ERROR_FAILED, "the pictures have %lld bytes, but frame_bytes is %lld", bytes,
                recorded);
}

bool frame_log_read(FrameLog *log, const AttemptEvidence *evidence, const Rig *rig, Error *error)
{
    const json_t *items = json_object_get(evidence->record, "frames");
    const size_t count = json_array_size(items);
    *log = (FrameLog){.evidence = evidence, .rig = rig};
    if (!count)
        return FAIL(error, ERROR_FAILED, "the evidence has no frames");
    if (!(log->frames = memory_new(count, sizeof *log->frames, error)) ||
        !(log->looks = memory_new(count, sizeof *log->looks, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_frame(log, json_array_get(items, i), error))
            return FAIL_IN(error, "frame %zu", i + 1);
    return check_files(log, error);
}

void frame_log_release(FrameLog *log)
{
    free(log->frames);
    free(log->looks);
    *log = (FrameLog){0};
}

static bool add_picture(const FrameLog *log, size_t index, Observations *observations, Error *error)
{
    const RecordedFrame *frame = &log->frames[index];
    char path[PATH_MAX];
    Picture picture = {0};
    const bool ok =
        evidence_frame_path(log->evidence, index, path, error) &&
        picture_read(path, INT16_MAX, &picture, error) &&
        (observations_add(observations, frame->camera, &picture, frame->stickers, error) ||
         FAIL_IN(error, "%s", path));
    picture_release(&picture);
    return ok;
}

bool frame_log_scan(const FrameLog *log, size_t look, const VisionCalibration *vision_calibration,
                    Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Observations *observations = observations_new(log->rig, vision_calibration, error);
    const VisionTuning tuning = vision_tuning_default();
    bool ok = observations != NULL;
    for (size_t i = log->looks[look].first; ok && i <= log->looks[look].last; i++)
        ok = cancel_check(error) && add_picture(log, i, observations, error);
    ok = ok && observations_resolve(observations, &tuning, scan, &(double){0}, error);
    observations_free(observations);
    return ok || FAIL_IN(error, "look %zu", look + 1);
}

// Opens evidence with its rig and its calibration, and chooses the look to read.
#include "app/commands/history/stored_looks.h"

#include "app/core/request.h"
#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "controller/history/evidence/looks/rescan.h"
#include "vision/robot/teaching.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    CalibratedRig *calibrated;
    FrameLog log;
} StoredLooks;

bool stored_looks_are_at(const char *path)
{
    const char *ending = strrchr(path, '.');
    char record[PATH_MAX];
    if (!file_is_folder(path))
        return ending && strcasecmp(ending, ".zip") == 0;
    return file_join_path(record, path, "attempt.json", &(Error){0}) && access(record, F_OK) == 0;
}

// Returns 0 for the rig's own puzzle. An attempt whose scan failed has no state.
static int size_of(const json_t *record)
{
    const char *state = request_text(record, "state");
    const char *puzzle = request_text(record, "puzzle");
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        if (state && *state ? strlen(state) == (size_t)sticker_count(size)
                            : puzzle && puzzle_from_name(puzzle) == (Puzzle)size)
            return size;
    return 0;
}

static bool parse_rig(const AttemptEvidence *evidence, CalibratedRig *calibrated, Error *error)
{
    const json_t *record = evidence->record;
    const char *name = request_text(record, "rig");
    if (!calibrated_rig_parse(evidence->rig_text, name ? name : "rig.ini", size_of(record),
                              json_object_get(record, "calibration"), calibrated, error))
        return FAIL_IN(error, "its rig or its calibration");
    const json_t *solves = json_object_get(record, "solves");
    if (solves && !teaching_from_json(solves, &calibrated->rig.cameras,
                                      &calibrated->vision_calibration, error))
        return FAIL_IN(error, "its solves");
    return true;
}

CalibratedRig *stored_looks_rig(const AttemptEvidence *evidence, Error *error)
{
    CalibratedRig *calibrated = memory_new(1, sizeof *calibrated, error);
    if (!calibrated || parse_rig(evidence, calibrated, error))
        return calibrated;
    free(calibrated);
    return NULL;
}

static bool open_looks(StoredLooks *looks, const AttemptEvidence *evidence, Error *error)
{
    if (!json_array_size(json_object_get(evidence->record, "frames")))
        return FAIL(error, ERROR_INPUT,
                    "this evidence has no frames: no camera saw the cube, or the history has "
                    "dropped them to save room");
    looks->calibrated = stored_looks_rig(evidence, error);
    return looks->calibrated &&
           frame_log_read(&looks->log, evidence, &looks->calibrated->rig, error);
}

static void close_looks(StoredLooks *looks)
{
    frame_log_release(&looks->log);
    free(looks->calibrated);
}

// Returns the look, counted from 1. The last look of a solved attempt only confirms it.
static int usual_look(const StoredLooks *looks)
{
    const FrameLog *log = &looks->log;
    if (!request_flag(log->evidence->record, "solved"))
        return (int)log->look_count;
    size_t look = 0;
    while (
        look + 2 < log->look_count &&
        !frame_log_scan(log, look, &looks->calibrated->vision_calibration, &(Scan){0}, &(Error){0}))
        look++;
    return (int)look + 1;
}

static bool scan_look(const StoredLooks *looks, int size, int *look, const char *annotate,
                      Scan *scan, Error *error)
{
    const int own_size = looks->calibrated->rig.kinematics.size;
    if (size && size != own_size)
        return FAIL(error, ERROR_INPUT, "this is a %s, not a %s; correct --puzzle, or leave it out",
                    puzzle_name((Puzzle)own_size), puzzle_name((Puzzle)size));
    if ((size_t)*look > looks->log.look_count)
        return FAIL(error, ERROR_INPUT, "it has no look %d; its last is look %zu", *look,
                    looks->log.look_count);
    *look = *look ? *look : usual_look(looks);
    return rescan_look(&looks->log, (size_t)*look - 1, &looks->calibrated->vision_calibration,
                       annotate, scan, error);
}

bool stored_looks_scan(const char *path, int size, int *look, const char *annotate, Scan *scan,
                       Error *error)
{
    AttemptEvidence evidence;
    StoredLooks looks = {0};
    const bool ok = evidence_read(&evidence, path, error) &&
                    ((open_looks(&looks, &evidence, error) &&
                      scan_look(&looks, size, look, annotate, scan, error)) ||
                     FAIL_IN(error, "%s", path));
    close_looks(&looks);
    evidence_release(&evidence);
    return ok;
}

bool stored_looks_annotate(const AttemptEvidence *evidence, const char *folder, int *count,
                           Error *error)
{
    StoredLooks looks = {0};
    const bool ok =
        open_looks(&looks, evidence, error) &&
        rescan_annotate_all(&looks.log, &looks.calibrated->vision_calibration, folder, error);
    *count = (int)looks.log.count;
    close_looks(&looks);
    return ok;
}

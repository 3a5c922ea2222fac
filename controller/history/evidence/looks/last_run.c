// Writes the last run's folder. The old record is removed first and the new one written last. A
// lock keeps two runs apart. The pictures are not synced: a power cut can lose them, but the next
// run does not wait for an SD card.
#include "controller/history/evidence/looks/last_run.h"

#include "common/base/io/file.h"
#include "common/base/version.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/text/names.h"
#include "controller/history/record.h"
#include "controller/robot/latch/latch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char KIND[] = "run";

bool last_run_is_record(const json_t *record)
{
    const char *kind = json_string_value(json_object_get(record, "kind"));
    return kind && strcmp(kind, KIND) == 0;
}

bool last_run_folder(bool is_simulated, char path[PATH_MAX], Error *error)
{
    char parent[PATH_MAX];
    return latch_folder(parent, error) &&
           file_join_path(path, parent, is_simulated ? "last-twin-run" : "last-run", error);
}

static bool write_unsynced(const char *folder, const char *name, const void *bytes, size_t size,
                           Error *error)
{
    char path[PATH_MAX];
    if (!file_join_path(path, folder, name, error))
        return false;
    FILE *file = fopen(path, "wbe");
    const bool is_written = file && fwrite(bytes, 1, size, file) == size;
    if (!file || fclose(file) != 0 || !is_written)
        return FAIL(error, ERROR_FAILED, "cannot write %s: %s", path, strerror(errno));
    return true;
}

// Adds the pictures to the folder, and their list and their size to the record. Early looks may
// have been dropped, so the looks are numbered afresh.
static bool write_frames(const LastRun *run, const char *folder, json_t *record, Error *error)
{
    const CapturedFrames *frames = run->frames;
    json_t *list = json_array();
    json_int_t bytes = 0;
    bool ok = true;
    for (size_t i = 0, look = 0; ok && i < frames->count; i++) {
        const CapturedFrame *frame = &frames->items[i];
        const TextExcerpt name = evidence_frame_name(i);
        look += i == 0 || frame->look != frame[-1].look;
        json_t *item = record_frame(frame, run->start_ns);
        json_object_update_new(item, json_pack("{si ss}", "look", (int)look, "file", name.text));
        json_array_append_new(list, item);
        size_t size = 0;
        uint8_t *jpeg = picture_encode_jpeg(&frame->picture, &size, error);
        ok = jpeg && write_unsynced(folder, name.text, jpeg, size, error);
        bytes += (json_int_t)size;
        free(jpeg);
    }
    json_object_update_new(record, json_pack("{so sI}", "frames", list, "frame_bytes", bytes));
    return ok;
}

static bool write_run(const LastRun *run, const char *folder, Error *error)
{
    json_t *record =
        json_pack("{si ss ss ss ss sO* sO* sb so*}", "evidence_version", EVIDENCE_VERSION, "kind",
                  KIND, "version", FOURFOLD_VERSION, "rig", run->kinematics->name, "puzzle",
                  puzzle_name((Puzzle)run->kinematics->size), "calibration", run->calibration,
                  "solves", run->solves, "solved", !run->reason, "reason",
                  run->reason ? record_text(run->reason) : NULL);
    bool ok = write_unsynced(folder, "rig.ini", run->rig_text, strlen(run->rig_text), error) &&
              write_frames(run, folder, record, error);
    char *text = ok ? json_dumps(record, JSON_REAL_PRECISION(12)) : NULL;
    ok = ok && (text ? write_unsynced(folder, "attempt.json", text, strlen(text), error)
                     : FAIL(error, ERROR_FAILED, "out of memory"));
    free(text);
    json_decref(record);
    return ok;
}

bool last_run_write(const LastRun *run, const char *folder, Error *error)
{
    if (!file_make_folders(folder, error))
        return false;
    const int handle = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (handle < 0)
        return FAIL(error, ERROR_FAILED, "cannot open %s: %s", folder, strerror(errno));
    bool ok = flock(handle, LOCK_EX | LOCK_NB) == 0 ||
              FAIL(error, ERROR_BUSY, "another run is writing to %s", folder);
    if (ok) {
        unlinkat(handle, "attempt.json", 0);
        for (size_t i = run->frames->count; unlinkat(handle, evidence_frame_name(i).text, 0) == 0;)
            i++;
        ok = write_run(run, folder, error);
    }
    close(handle);
    return ok;
}

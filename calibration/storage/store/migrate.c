// Migrates calibration files of version 1. A file's rig is found from the copy of the last rig file
// that was opened, and from the rig file's numbers that the calibration holds beside its own.
#include "calibration/storage/store/migrate.h"

#include "calibration/storage/calibrated_rig.h"
#include "calibration/storage/calibration_file.h"
#include "calibration/storage/schema.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "controller/robot/latch/last_rig.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static FileStem version_1_name(const CalibrationStore *store)
{
    const json_t *twin = json_object_get(store->identity, "twin");
    FileStem stem = {0};
    text_append(stem.text, sizeof stem.text, "calibration-%dx%dx%d", store->size, store->size,
                store->size);
    if (twin)
        text_append(stem.text, sizeof stem.text, "-twin-%lld-%lld",
                    json_integer_value(json_object_get(twin, "flaws")),
                    json_integer_value(json_object_get(twin, "seed")));
    text_append(stem.text, sizeof stem.text, ".json");
    return stem;
}

bool migrate_path(const CalibrationStore *store, char path[PATH_MAX], Error *error)
{
    return file_join_path(path, store->folder, version_1_name(store).text, error);
}

bool migrate_is_same_twin(const CalibrationStore *store, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    return json_object_get(store->identity, "twin")
               ? strstr(name, version_1_name(store).text) != NULL
               : strstr(name, "-twin-") == NULL;
}

static size_t count_shared_motors(const json_t *file, const Kinematics *kinematics)
{
    size_t count = 0;
    EACH_JOINT (joint, kinematics)
        count += json_object_get(json_object_get(file, "motors"), joint_name(joint).text) != NULL;
    return count;
}

bool migrate_has_other_motors(const json_t *file, const Kinematics *kinematics)
{
    return count_shared_motors(file, kinematics) <
           json_object_size(json_object_get(file, "motors"));
}

// Returns whether the file was made from this rig's numbers. Version 1 lists every motor of its
// rig, and the rig file's value of each key that it changes.
static bool has_rigs_numbers(const json_t *file, const Rig *rig)
{
    const json_t *motors = json_object_get(file, "motors");
    EACH_JOINT (joint, &rig->kinematics) {
        const json_t *changes = json_object_get(motors, joint_name(joint).text);
        if (!changes || !calibrated_rig_started_from(changes, &rig->wiring, joint))
            return false;
    }
    return !migrate_has_other_motors(file, &rig->kinematics);
}

// Returns whether the file has a wrist's speed. Only speeds tell rigs apart, since many share an
// offset of 0 and the examples' depths.
static bool has_speeds(const json_t *file)
{
    json_t *motors = json_object_get(file, "motors");
    for (void *at = json_object_iter(motors); at; at = json_object_iter_next(motors, at))
        if (strncmp(json_object_iter_key(at), "wrist", strlen("wrist")) == 0 &&
            json_object_get(json_object_iter_value(at), "speed"))
            return true;
    return false;
}

IdentityMatch migrate_match(const CalibrationStore *store, const json_t *file, const Rig *rig,
                            const char **why)
{
    *why = "motors that this rig does not have";
    if (migrate_has_other_motors(file, &rig->kinematics))
        return MATCH_NONE;
    *why = "a rig file with other motors or other numbers";
    if (!has_rigs_numbers(file, rig))
        return MATCH_UNSURE;
    char *text = json_object_get(store->identity, "twin")
                     ? NULL
                     : last_rig_read(store->folder, &(int64_t){0});
    if (!text)
        return MATCH_EXACT;
    // The last rig was opened after the file was saved, so it need not be the file's.
    Rig last;
    json_t *last_identity = rig_identity_describe(text, "", store->size, NULL);
    const bool has_rival =
        last_identity && rig_parse(text, "", store->size, &last, &(Error){0}) &&
        has_rigs_numbers(file, &last) &&
        rig_identity_match(last_identity, store->identity, store->size, why) != MATCH_MOVED;
    json_decref(last_identity);
    free(text);
    *why = "this rig or another with the same numbers";
    return has_speeds(file) && !has_rival ? MATCH_EXACT : MATCH_UNSURE;
}

bool migrate_set_aside(const char *path, Error *error)
{
    char kept[PATH_MAX + 16] = "";
    text_append(kept, sizeof kept, "%s.v1", path);
    for (int number = 2; calibration_file_exists(kept); number++)
        snprintf(kept, sizeof kept, "%s.v1.%d", path, number);
    return rename(path, kept) == 0 ||
           FAIL(error, ERROR_FAILED, "cannot rename %s: %s", path, strerror(errno));
}

json_t *migrate_file(CalibrationStore *store, const char *path, const json_t *file, Error *error)
{
    json_t *results = store_save(store, file, true, error);
    if (!results || !migrate_set_aside(path, error)) {
        json_decref(results);
        return NULL;
    }
    // The plot of the colours is only a picture, which the next calibration draws again.
    rename(calibration_file_plot_path(path).text, calibration_file_plot_path(store->path).text);
    error_record(&store->notice, ERROR_INPUT,
                 "each rig now keeps its own calibration: %s has become %s", path, store->path);
    return results;
}

static bool was_saved_since(const char *path, int64_t time_ns)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec >= time_ns;
}

// A file that is damaged, or does not fit, is left for its own rig to report.
static bool is_for_rig_text(json_t *file, const char *text, int size)
{
    Rig rig;
    Error ignored;
    if (!rig_parse(text, "", size, &rig, &ignored))
        return false;
    if (!has_rigs_numbers(file, &rig))
        return false;
    return schema_check_cameras(file, &rig.cameras, &ignored);
}

// Migrates one puzzle's file as the last rig's. A file that is damaged, or does not fit, is left
// for its own rig to report.
static bool give_to_last_rig(CalibrationStore *last, const char *text, int64_t opened_ns,
                             Error *error)
{
    char path[PATH_MAX];
    json_t *file = NULL;
    Error ignored;
    if (!migrate_path(last, path, &ignored))
        return true;
    if (!was_saved_since(path, opened_ns))
        return true;
    if (!calibration_file_read(path, &file, &ignored))
        return true;
    bool ok = true;
    if (is_for_rig_text(file, text, last->size)) {
        json_t *results = migrate_file(last, path, file, error);
        ok = results != NULL;
        json_decref(results);
    }
    json_decref(file);
    return ok;
}

bool migrate_last_rig(CalibrationStore *store, Error *error)
{
    int64_t opened_ns = 0;
    char *text = last_rig_read(store->folder, &opened_ns);
    bool ok = true;
    for (int size = SIZE_SMALLEST; ok && text && size <= SIZE_LARGEST; size++) {
        CalibrationStore last = {.size = size,
                                 .identity = rig_identity_describe(text, "", size, NULL)};
        memcpy(last.folder, store->folder, sizeof last.folder);
        ok = !last.identity || give_to_last_rig(&last, text, opened_ns, error);
        store->notice = last.notice.kind == ERROR_NONE ? store->notice : last.notice;
        store_close(&last);
    }
    free(text);
    return ok;
}

// Finds a rig's calibration file by comparing its identity with the one that each file records.
#include "calibration/storage/store/find.h"

#include "calibration/storage/calibration_file.h"
#include "calibration/storage/schema.h"
#include "calibration/storage/store/migrate.h"
#include "calibration/storage/store/rig_identity.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "controller/robot/latch/latch.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

// The file that matches the rig best so far.
typedef struct {
    IdentityMatch match;
    const char *why;
    char name[NAME_MAX + 1];
    json_t *file;
    bool is_tied; // the files of two rigs like this one have both moved
    Error damage; // of a file that is named like this rig's
} BestFile;

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Returns whether the name is STEM.json or STEM-2.json and so on, and not that of a copy that a
// user has made beside them.
static bool is_named_after(const char *name, const FileStem *stem)
{
    if (!begins_with(name, stem->text))
        return false;
    name += strlen(stem->text);
    return strcmp(name + (*name == '-' ? 1 + strspn(name + 1, "0123456789") : 0), ".json") == 0;
}

static void consider(const CalibrationStore *store, const char *name, BestFile *best)
{
    const FileStem stem = rig_identity_file_stem(store->identity, store->size);
    const bool is_named = is_named_after(name, &stem);
    char path[PATH_MAX];
    json_t *file = NULL;
    Error error;
    if (!file_join_path(path, store->folder, name, &error) ||
        !calibration_file_read(path, &file, &error)) {
        best->damage = is_named ? error : best->damage;
        return;
    }
    const json_t *recorded = json_object_get(file, "rig");
    const char *why = "a rig that it does not name";
    IdentityMatch match =
        recorded ? rig_identity_match(recorded, store->identity, store->size, &why) : MATCH_NONE;
    if (is_named && !rig_identity_is_alike(recorded, store->identity)) {
        match = MATCH_UNSURE;
    } else if (!is_named && match > MATCH_UNSURE) {
        match = MATCH_UNSURE;
        why = "this rig or one like it, but was renamed";
    } else if (match == MATCH_MOVED && best->match == MATCH_MOVED) {
        best->is_tied = true;
    }
    if (match > best->match) {
        json_decref(best->file);
        best->file = json_incref(file);
        best->match = match;
        best->why = why;
        *best->name = '\0';
        text_append(best->name, sizeof best->name, "%s", name);
    }
    json_decref(file);
}

static void find_best(const CalibrationStore *store, BestFile *best)
{
    char start[32] = "";
    text_append(start, sizeof start, "calibration-%dx%dx%d-", store->size, store->size,
                store->size);
    struct dirent **entries = NULL;
    const int count = scandir(store->folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (begins_with(name, start) && strcmp(name + strlen(name) - strlen(".json"), ".json") == 0)
            consider(store, name, best);
        free(entries[i]);
    }
    free((void *)entries);
    if (best->match == MATCH_MOVED && best->is_tied) {
        best->match = MATCH_UNSURE;
        best->why = "one of several rigs like this one";
    }
}

// Opens the store at the best file. The identity in it is brought up to date, so that a later rig
// at the old path or port is not taken for this one.
static bool use_best(CalibrationStore *store, const BestFile *best, json_t **results, Error *error)
{
    if (!file_join_path(store->path, store->folder, best->name, error))
        return false;
    store->has_file = true;
    *results = store_results_in(best->file);
    const json_t *recorded = json_object_get(best->file, "rig");
    if (json_equal(json_object_get(recorded, "file"), json_object_get(store->identity, "file")) &&
        json_equal(json_object_get(recorded, "ports"), json_object_get(store->identity, "ports")))
        return true;
    if (best->match == MATCH_NEW_PORT)
        error_record(&store->notice, ERROR_INPUT,
                     "the rig's port has changed, and it keeps its calibration; a second robot "
                     "needs a rig file of its own");
    return store_write(store, *results, false, error);
}

// Tells the user that a file is not used. If it may be this rig's, the robot must not solve.
static void leave_unused(CalibrationStore *store, const char *name, const char *why, bool is_unsure)
{
    error_record(&store->notice, ERROR_INPUT, "%s is not used: it was made for %s", name, why);
    if (is_unsure)
        error_record(&store->ambiguity, ERROR_FAILED,
                     "it is not clear whether this rig has a calibration");
    error_suggest(is_unsure ? &store->ambiguity : &store->notice,
                  is_unsure ? "if this is another robot, calibrate it, or adopt the calibration "
                              "\"none\". If it is the same robot,"
                            : "if this is the same robot,",
                  "calibrate --adopt %s", name);
}

static bool migrate_if_own(CalibrationStore *store, const Rig *rig, const char *path, json_t *file,
                           json_t **results, Error *error)
{
    const char *why = NULL;
    const IdentityMatch match = migrate_match(store, file, rig, &why);
    if (match != MATCH_EXACT) {
        leave_unused(store, strrchr(path, '/') + 1, why, match == MATCH_UNSURE);
        return true;
    }
    if (!schema_check_cameras(file, &rig->cameras, error)) {
        store_append_repair_advice(error);
        return FAIL_IN(error, "%s", path);
    }
    *results = migrate_file(store, path, file, error);
    return *results != NULL;
}

// Migrates the file of version 1, if there is one and it is this rig's.
static bool take_version_1(CalibrationStore *store, const Rig *rig, json_t **results, Error *error)
{
    char path[PATH_MAX];
    json_t *file = NULL;
    if (!migrate_path(store, path, error))
        return false;
    if (!calibration_file_exists(path))
        return true;
    if (!calibration_file_read(path, &file, error)) {
        store_append_repair_advice(error);
        return false;
    }
    const bool ok = migrate_if_own(store, rig, path, file, results, error);
    json_decref(file);
    return ok;
}

static bool open_best(CalibrationStore *store, const Rig *rig, const BestFile *best,
                      json_t **results, Error *error)
{
    if (best->damage.kind != ERROR_NONE && best->match != MATCH_EXACT) {
        *error = best->damage;
        store_append_repair_advice(error);
        return false;
    }
    if (best->match > MATCH_UNSURE)
        return use_best(store, best, results, error);
    const bool ok =
        store_take_free_path(store, error) && take_version_1(store, rig, results, error);
    if (!*results && best->match != MATCH_NONE && store->ambiguity.kind == ERROR_NONE)
        leave_unused(store, best->name, best->why, best->match == MATCH_UNSURE);
    return ok;
}

bool find_calibration(CalibrationStore *store, const Rig *rig, const char *rig_text,
                      const char *file, const json_t *twin, json_t **results, Error *error)
{
    *results = NULL;
    *store = (CalibrationStore){
        .size = rig->kinematics.size,
        .identity = rig_identity_describe(rig_text, file, rig->kinematics.size, twin)};
    if (!store->identity)
        return FAIL(error, ERROR_FAILED, "out of memory");
    if (!latch_folder(store->folder, error))
        return false;
    if (!store_take_free_path(store, error))
        return false;
    if (!twin && !migrate_last_rig(store, error))
        return false;
    BestFile best = {0};
    find_best(store, &best);
    const bool ok = open_best(store, rig, &best, results, error);
    json_decref(best.file);
    return ok;
}

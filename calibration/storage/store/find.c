// Compares the rig with the owner that each file records.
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

// The best file so far.
typedef struct {
    IdentityMatch match;
    const char *why;
    char name[NAME_MAX + 1];
    json_t *file;
    bool is_tied; // the files of two rigs like this one have both moved
    Error damage; // of a file that is named like this rig's
} Choice;

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// STEM.json or STEM-2.json, but not a copy that a user has made beside them.
static bool is_named_after(const char *name, const FileStem *stem)
{
    if (!begins_with(name, stem->text))
        return false;
    name += strlen(stem->text);
    return strcmp(name + (*name == '-' ? 1 + strspn(name + 1, "0123456789") : 0), ".json") == 0;
}

static void consider(const CalibrationStore *store, const char *name, Choice *choice)
{
    const FileStem stem = rig_identity_file_stem(store->identity, store->size);
    const bool is_named = is_named_after(name, &stem);
    char path[PATH_MAX];
    json_t *file = NULL;
    Error error;
    if (!file_join_path(path, store->folder, name, &error) || !calibration_file_read(path, &file, &error)) {
        choice->damage = is_named ? error : choice->damage;
        return;
    }
    const json_t *recorded = json_object_get(file, "rig");
    const char *why = "a rig that it does not name";
    IdentityMatch match = recorded ? rig_identity_match(recorded, store->identity, store->size, &why) : MATCH_NONE;
    if (is_named && !rig_identity_is_alike(recorded, store->identity)) {
        match = MATCH_UNSURE;
    } else if (!is_named && match > MATCH_UNSURE) {
        match = MATCH_UNSURE;
        why = "this rig or one like it, but was renamed";
    } else if (match == MATCH_MOVED && choice->match == MATCH_MOVED) {
        choice->is_tied = true;
    }
    if (match > choice->match) {
        json_decref(choice->file);
        choice->file = json_incref(file);
        choice->match = match;
        choice->why = why;
        *choice->name = '\0';
        text_append(choice->name, sizeof choice->name, "%s", name);
    }
    json_decref(file);
}

static void choose(const CalibrationStore *store, Choice *choice)
{
    char start[32] = "";
    text_append(start, sizeof start, "calibration-%dx%dx%d-", store->size, store->size,
                store->size);
    struct dirent **entries = NULL;
    const int count = scandir(store->folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (begins_with(name, start) && strcmp(name + strlen(name) - strlen(".json"), ".json") == 0)
            consider(store, name, choice);
        free(entries[i]);
    }
    free((void *)entries);
    if (choice->match == MATCH_MOVED && choice->is_tied) {
        choice->match = MATCH_UNSURE;
        choice->why = "one of several rigs like this one";
    }
}

// The file follows its rig, so that a later rig at the old path or port is not taken for it.
static bool take_choice(CalibrationStore *store, const Choice *choice, json_t **results, Error *error)
{
    if (!file_join_path(store->path, store->folder, choice->name, error))
        return false;
    store->has_file = true;
    *results = store_results_in(choice->file);
    const json_t *recorded = json_object_get(choice->file, "rig");
    if (json_equal(json_object_get(recorded, "file"), json_object_get(store->identity, "file")) &&
        json_equal(json_object_get(recorded, "ports"), json_object_get(store->identity, "ports")))
        return true;
    if (choice->match == MATCH_NEW_PORT)
        error_record(&store->notice, ERROR_INPUT,
                     "the rig's port has changed, and it keeps its calibration; a second robot "
                     "needs a rig file of its own");
    return store_write(store, *results, false, error);
}

static void leave_unused(CalibrationStore *store, const char *name, const char *why, bool is_unsure)
{
    error_record(&store->notice, ERROR_INPUT, "%s is not used: it was made for %s", name, why);
    Error *advice = is_unsure ? &store->ambiguity : &store->notice;
    if (is_unsure)
        error_record(advice, ERROR_FAILED, "it is not clear whether this rig has a calibration");
    error_append(advice, ". If this is the same robot, run fourfold calibrate --adopt %s", name);
    if (is_unsure)
        error_append(advice,
                     ". If not, run fourfold calibrate, or fourfold calibrate --adopt none");
}

// Without a file of its own, the rig may have one of version 1.
static bool take_version_1(CalibrationStore *store, const Rig *rig, json_t **results, Error *error)
{
    char path[PATH_MAX];
    json_t *file = NULL;
    if (!migrate_path(store, path, error))
        return false;
    if (!calibration_file_exists(path))
        return true;
    const char *why = NULL;
    bool ok = calibration_file_read(path, &file, error);
    const IdentityMatch match = ok ? migrate_match(store, file, rig, &why) : MATCH_NONE;
    if (match == MATCH_EXACT)
        ok = schema_check_cameras(file, rig, error) || FAIL_IN(error, "%s", path);
    if (!ok)
        store_append_repair_advice(error);
    else if (match == MATCH_EXACT)
        ok = (*results = migrate_file(store, path, file, error)) != NULL;
    else
        leave_unused(store, strrchr(path, '/') + 1, why, match == MATCH_UNSURE);
    json_decref(file);
    return ok;
}

bool find_calibration(CalibrationStore *store, const Rig *rig, const char *rig_text, const char *file,
                      const json_t *twin, json_t **results, Error *error)
{
    *results = NULL;
    *store = (CalibrationStore){.size = rig->kinematics.size,
                     .identity = rig_identity_describe(rig_text, file, rig->kinematics.size, twin)};
    if (!store->identity)
        return FAIL(error, ERROR_FAILED, "out of memory");
    if (!latch_folder(store->folder, error) || !store_take_free_path(store, error))
        return false;
    if (!twin && !migrate_last_rig(store, error))
        return false;
    Choice choice = {0};
    choose(store, &choice);
    bool ok = true;
    if (choice.damage.kind != ERROR_NONE && choice.match != MATCH_EXACT) {
        *error = choice.damage;
        store_append_repair_advice(error);
        ok = false;
    } else if (choice.match > MATCH_UNSURE) {
        ok = take_choice(store, &choice, results, error);
    } else {
        ok = store_take_free_path(store, error) && take_version_1(store, rig, results, error);
        if (!*results && choice.match != MATCH_NONE && store->ambiguity.kind == ERROR_NONE)
            leave_unused(store, choice.name, choice.why, choice.match == MATCH_UNSURE);
    }
    json_decref(choice.file);
    return ok;
}

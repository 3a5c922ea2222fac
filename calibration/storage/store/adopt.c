// Reads the calibration file that a user adopts, and checks that it can be for the rig at all.
#include "calibration/storage/store/adopt.h"

#include "calibration/storage/calibration_file.h"
#include "calibration/storage/schema.h"
#include "calibration/storage/store/migrate.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <string.h>
#include <strings.h>

// Gives the path of the folder's file of that name. A client of the service can give the name, so
// it must not lead out of the folder.
static bool find_named_file(const CalibrationStore *store, const char *name, char path[PATH_MAX],
                            Error *error)
{
    const char *slash = strrchr(name, '/');
    if (!file_join_path(path, store->folder, slash ? slash + 1 : name, error))
        return false;
    const bool is_in_folder = !slash || strcmp(path, name) == 0;
    if (!is_in_folder || !calibration_file_exists(path))
        return FAIL(error, ERROR_INPUT,
                    "--adopt takes the name of a file in %s, or none, not \"%s\"", store->folder,
                    text_quote(name).text);
    return true;
}

// Returns whether the file is for the store's twin, or like the store is for no twin.
static bool is_for_same_twin(const CalibrationStore *store, const char *path, const json_t *file)
{
    const json_t *recorded = json_object_get(file, "rig");
    if (!recorded)
        return migrate_is_same_twin(store, path);
    const json_t *twin = json_object_get(store->identity, "twin");
    const json_t *its_twin = json_object_get(recorded, "twin");
    return twin == its_twin || json_equal(twin, its_twin);
}

static bool check_adoptable(const CalibrationStore *store, const Rig *rig, const char *path,
                            json_t *file, Error *error)
{
    if (!is_for_same_twin(store, path, file))
        return FAIL(error, ERROR_INPUT,
                    "a twin's calibration is only for that twin, and a robot's only for a robot");
    if (migrate_has_other_motors(file, &rig->kinematics))
        return FAIL(error, ERROR_INPUT, "it is for motors that this rig does not have");
    if (json_object_get(file, "rig"))
        return true;
    return schema_check_cameras(file, &rig->cameras, error);
}

json_t *adopt_read(const CalibrationStore *store, const Rig *rig, const char *name, Error *error)
{
    const bool is_none = strcasecmp(name, "none") == 0;
    if (is_none && store->has_file) {
        error_record(error, ERROR_INPUT, "this rig has a calibration already: %s", store->path);
        return NULL;
    }
    if (is_none)
        return json_pack("{si si}", "version", CALIBRATION_VERSION, "size", store->size);
    char path[PATH_MAX];
    json_t *file = NULL;
    if (!find_named_file(store, name, path, error))
        return NULL;
    if (!calibration_file_read(path, &file, error))
        return NULL;
    json_t *results = NULL;
    if (check_adoptable(store, rig, path, file, error))
        results = store_results_in(file);
    else
        error_add_context(error, "%s", path);
    json_decref(file);
    return results;
}

bool adopt_finish(const CalibrationStore *store, const char *name, Error *error)
{
    char path[PATH_MAX];
    char version_1_path[PATH_MAX];
    if (!find_named_file(store, name, path, &(Error){0}))
        return true; // the name was "none"
    if (!migrate_path(store, version_1_path, error))
        return true;
    if (strcmp(path, version_1_path) != 0)
        return true;
    return migrate_set_aside(version_1_path, error);
}

// Checks that the chosen file can be for the rig at all.
#include "calibration/storage/store/adopt.h"

#include "calibration/storage/calibration_file.h"
#include "calibration/storage/schema.h"
#include "calibration/storage/store/migrate.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <string.h>
#include <strings.h>

// A client of the service can give the name, so it cannot lead out of the folder.
static bool path_of_other(const CalibrationStore *store, const char *name, char path[PATH_MAX], Error *error)
{
    const char *slash = strrchr(name, '/');
    if (!file_join_path(path, store->folder, slash ? slash + 1 : name, error))
        return false;
    return ((!slash || strcmp(path, name) == 0) && calibration_file_exists(path)) ||
           FAIL(error, ERROR_INPUT, "--adopt takes the name of a file in %s, or none, not \"%s\"",
                store->folder, text_excerpt(name, strlen(name)).text);
}

static bool check_other(const CalibrationStore *store, const Rig *rig, const char *path, json_t *file,
                        Error *error)
{
    const json_t *recorded = json_object_get(file, "rig");
    const json_t *twin = json_object_get(store->identity, "twin");
    const json_t *its_twin = json_object_get(recorded, "twin");
    if (recorded ? twin != its_twin && !json_equal(twin, its_twin)
                 : !migrate_is_same_twin(store, path))
        return FAIL(error, ERROR_INPUT,
                    "a twin's calibration is only for that twin, and a robot's only for a robot");
    if (migrate_has_other_motors(file, &rig->kinematics))
        return FAIL(error, ERROR_INPUT, "it is for motors that this rig does not have");
    return recorded || schema_check_cameras(file, rig, error);
}

json_t *adopt_read(const CalibrationStore *store, const Rig *rig, const char *name, Error *error)
{
    if (strcasecmp(name, "none") == 0 && store->has_file) {
        error_record(error, ERROR_INPUT, "this rig has a calibration already: %s", store->path);
        return NULL;
    }
    if (strcasecmp(name, "none") == 0)
        return json_pack("{si si}", "version", CALIBRATION_RESULTS_VERSION, "size", store->size);
    char path[PATH_MAX];
    json_t *file = NULL;
    const bool ok = path_of_other(store, name, path, error) && calibration_file_read(path, &file, error) &&
                    (check_other(store, rig, path, file, error) || FAIL_IN(error, "%s", path));
    json_t *results = ok ? store_results_in(file) : NULL;
    json_decref(file);
    return results;
}

bool adopt_finish(const CalibrationStore *store, const char *name, Error *error)
{
    char path[PATH_MAX];
    char old[PATH_MAX];
    return !path_of_other(store, name, path, &(Error){0}) || !migrate_path(store, old, error) ||
           strcmp(path, old) != 0 || migrate_set_aside(old, error);
}

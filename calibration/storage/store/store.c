// Names and writes a rig's calibration file.
#include "calibration/storage/store/store.h"

#include "calibration/storage/calibration_file.h"
#include "calibration/storage/schema.h"
#include "calibration/storage/store/rig_identity.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <string.h>

void store_append_repair_advice(Error *error)
{
    error_append(error, "%s Mend the file, or copy its .previous over it",
                 error->message[strlen(error->message) - 1] == '?' ? "" : ".");
}

bool store_take_free_path(CalibrationStore *store, Error *error)
{
    const FileStem stem = rig_identity_file_stem(store->identity, store->size);
    for (int number = 1;; number++) {
        char name[NAME_MAX + 1] = "";
        text_append(name, sizeof name, "%s", stem.text);
        if (number > 1)
            text_append(name, sizeof name, "-%d", number);
        text_append(name, sizeof name, ".json");
        if (!file_join_path(store->path, store->folder, name, error))
            return false;
        if (!calibration_file_exists(store->path))
            return true;
    }
}

bool store_write(const CalibrationStore *store, const json_t *results, bool keeps_previous,
                 Error *error)
{
    json_t *identity = json_copy(store->identity);
    json_t *names = json_array();
    json_t *cameras = json_object_get(results, "cameras");
    for (void *at = json_object_iter(cameras); at; at = json_object_iter_next(cameras, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    json_object_set_new(identity, "cameras", names);
    json_t *file = json_pack("{si so}", "version", CALIBRATION_VERSION, "rig", identity);
    json_object_update_missing(file, (json_t *)results);
    const bool ok = calibration_file_write(store->path, file, keeps_previous, error);
    json_decref(file);
    return ok;
}

json_t *store_results_in(const json_t *file)
{
    json_t *results = json_copy((json_t *)file);
    json_object_del(results, "rig");
    json_object_set_new(results, "version", json_integer(CALIBRATION_VERSION));
    return results;
}

json_t *store_save(CalibrationStore *store, const json_t *results, bool keeps_previous,
                   Error *error)
{
    if (!store->has_file && !store_take_free_path(store, error))
        return NULL;
    if (!file_make_folders(store->folder, error))
        return NULL;
    if (!store_write(store, results, keeps_previous, error))
        return NULL;
    store->has_file = true;
    store->ambiguity.kind = ERROR_NONE;
    json_t *file = NULL;
    json_t *saved =
        calibration_file_read(store->path, &file, error) ? store_results_in(file) : NULL;
    json_decref(file);
    return saved;
}

json_t *store_read_previous(const CalibrationStore *store, Error *error)
{
    const SidePath path = calibration_file_side_path(store->path, "previous");
    if (!calibration_file_exists(path.text))
        return json_pack("{si si}", "version", CALIBRATION_VERSION, "size", store->size);
    json_t *file = NULL;
    json_t *results =
        calibration_file_read(path.text, &file, error) ? store_results_in(file) : NULL;
    json_decref(file);
    return results;
}

void store_close(CalibrationStore *store)
{
    json_decref(store->identity);
    store->identity = NULL;
}

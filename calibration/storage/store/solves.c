// Reads and writes the examples from solves. Each camera's are marked with a checksum of the
// examples that calibration taught it, since they are of no use with any others.
#include "calibration/storage/store/solves.h"

#include "calibration/storage/calibration_file.h"
#include "common/base/io/file.h"
#include "vision/view/view_json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum { VERSION = 1 };

// Returns a new string.
static json_t *checksum_of(const CalibratedCamera *camera)
{
    json_t *taught = view_examples_to_json(&camera->view, camera->examples, camera->taught);
    char *text = json_dumps(taught, JSON_COMPACT);
    json_t *checksum = json_sprintf("%08x", text ? XXH32(text, strlen(text), 0) : 0);
    free(text);
    json_decref(taught);
    return checksum;
}

static bool load_camera(const json_t *saved, CalibratedCamera *camera, Error *error)
{
    json_t *checksum = checksum_of(camera);
    const bool is_its_own = json_equal(checksum, json_object_get(saved, "taught"));
    json_decref(checksum);
    if (!is_its_own)
        return true;
    if (!camera->landmarks.count &&
        !shift_landmarks_from_json(json_object_get(saved, "landmarks"), &camera->landmarks, error))
        return false;
    return view_examples_from_json(json_object_get(saved, "examples"), &camera->view,
                                   SOLVE_EXAMPLES_MAX, &camera->examples[camera->taught],
                                   &camera->from_solves, error);
}

static bool load_cameras(const json_t *file, CalibratedRig *calibrated, Error *error)
{
    const RigCameras *cameras = &calibrated->rig.cameras;
    if (json_integer_value(json_object_get(file, "version")) != VERSION)
        return FAIL(error, ERROR_INPUT, "it is not of version %d", VERSION);
    for (int i = 0; i < cameras->count; i++) {
        CalibratedCamera *camera = &calibrated->vision_calibration.cameras[i];
        const json_t *saved =
            json_object_get(json_object_get(file, "cameras"), cameras->at[i].name);
        if (!load_camera(saved, camera, error)) {
            camera->from_solves = 0;
            return FAIL_IN(error, "%s", cameras->at[i].name);
        }
    }
    return vision_calibration_fit(&calibrated->vision_calibration, cameras->count, error);
}

bool solves_load(const CalibrationStore *store, CalibratedRig *calibrated, Error *error)
{
    const SidePath path = calibration_file_side_path(store->path, "solves");
    if (!calibrated->vision_calibration.has_colours || !calibration_file_exists(path.text))
        return true;
    json_t *file = calibration_file_read_json(path.text, error);
    if (!file)
        return false;
    const bool ok = load_cameras(file, calibrated, error);
    json_decref(file);
    return ok || FAIL_IN(error, "%s", path.text);
}

bool solves_save(const CalibrationStore *store, const CalibratedRig *calibrated, Error *error)
{
    json_t *cameras = json_object();
    for (int i = 0; i < calibrated->rig.cameras.count; i++) {
        const CalibratedCamera *camera = &calibrated->vision_calibration.cameras[i];
        json_object_set_new(
            cameras, calibrated->rig.cameras.at[i].name,
            json_pack("{so so so}", "taught", checksum_of(camera), "landmarks",
                      shift_landmarks_to_json(&camera->landmarks), "examples",
                      view_examples_to_json(&camera->view, &camera->examples[camera->taught],
                                            camera->from_solves)));
    }
    json_t *file = json_pack("{si so}", "version", VERSION, "cameras", cameras);
    const bool ok = calibration_file_write(calibration_file_side_path(store->path, "solves").text,
                                           file, false, error);
    json_decref(file);
    return ok;
}

bool solves_remove(const CalibrationStore *store, Error *error)
{
    const SidePath path = calibration_file_side_path(store->path, "solves");
    if (unlink(path.text) == 0 || errno == ENOENT)
        return true;
    return FAIL(error, ERROR_FAILED, "cannot remove %s: %s", path.text, strerror(errno));
}

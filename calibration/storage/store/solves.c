// Reads, writes and removes the file of the examples from solves.
#include "calibration/storage/store/solves.h"

#include "calibration/storage/calibration_file.h"
#include "common/base/io/file.h"
#include "vision/robot/teaching.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool solves_load(const CalibrationStore *store, CalibratedRig *calibrated, Error *error)
{
    const SidePath path = calibration_file_side_path(store->path, "solves");
    if (!calibrated->vision_calibration.has_colours || !calibration_file_exists(path.text))
        return true;
    json_t *file = calibration_file_read_json(path.text, error);
    if (!file)
        return false;
    const bool ok =
        teaching_from_json(file, &calibrated->rig.cameras, &calibrated->vision_calibration, error);
    json_decref(file);
    return ok || FAIL_IN(error, "%s", path.text);
}

bool solves_save(const CalibrationStore *store, const CalibratedRig *calibrated, Error *error)
{
    json_t *file = teaching_to_json(&calibrated->vision_calibration, &calibrated->rig.cameras);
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

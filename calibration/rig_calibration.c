// Loads and saves a rig's calibration. The calibrated rig is always rebuilt from the rig file's
// text and the kept results, so the robot works just as it will after a restart.
#include "calibration/rig_calibration.h"

#include "calibration/storage/store/adopt.h"
#include "calibration/storage/store/find.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <string.h>

struct RigCalibration {
    CalibratedRig calibrated;
    char *rig_text;
    TextExcerpt rig_name; // unless the text gives one
    char rig_path[PATH_MAX]; // empty for a built-in rig
    int size; // of the cube; 0 for that of the text
    bool has_ideal_motors;
    Error lack; // of an unfinished rig, which has no calibration
    json_t *results; // NULL if there are none
    CalibrationStore store; // its path is empty for a twin that is new every time
    CalibrationNotice *on_notice;
    void *context;
};

// Builds the rig that the text and these results, which may be NULL, describe.
static bool build_rig(const RigCalibration *calibration, const json_t *results,
                      CalibratedRig *calibrated, Error *error)
{
    if (!calibrated_rig_parse(calibration->rig_text, calibration->rig_name.text, calibration->size,
                              results, calibrated, error))
        return false;
    if (calibration->has_ideal_motors)
        rig_use_twin_motors(&calibrated->rig);
    return true;
}

static bool rebuild(void *context, Error *error)
{
    RigCalibration *calibration = context;
    return build_rig(calibration, calibration->results, &calibration->calibrated, error);
}

static void pass_on_notice(const RigCalibration *calibration, const Error *notice)
{
    if (notice->kind != ERROR_NONE)
        calibration->on_notice(calibration->context, notice);
}

static bool read_rig(RigCalibration *calibration, const char *source, Error *error)
{
    const char *name = NULL;
    calibration->rig_text = rig_read_text(source, &name, error);
    if (!calibration->rig_text)
        return false;
    calibration->rig_name = text_excerpt(name, strlen(name));
    if (rig_is_built_in(source) || !realpath(source, calibration->rig_path))
        calibration->rig_path[0] = '\0';
    CalibratedRig *calibrated = &calibration->calibrated;
    if (!rig_parse_unfinished(calibration->rig_text, calibration->rig_name.text, calibration->size,
                              &calibrated->nominal, &calibration->lack, error))
        return FAIL_IN(error, "%s", source);
    calibrated->rig = calibrated->nominal;
    if (rig_calibration_lack(calibration))
        error_add_context(&calibration->lack, "%s", source);
    return true;
}

RigCalibration *rig_calibration_new(const char *source, int size, CalibrationNotice *on_notice,
                                    void *context, Error *error)
{
    RigCalibration *calibration = memory_new(1, sizeof *calibration, error);
    if (!calibration)
        return NULL;
    calibration->size = size;
    calibration->on_notice = on_notice;
    calibration->context = context;
    if (read_rig(calibration, source, error))
        return calibration;
    rig_calibration_free(calibration);
    return NULL;
}

void rig_calibration_free(RigCalibration *calibration)
{
    if (!calibration)
        return;
    free(calibration->rig_text);
    json_decref(calibration->results);
    store_close(&calibration->store);
    free(calibration);
}

// `twin` identifies a flawed twin, and is NULL for a real robot.
static bool load(RigCalibration *calibration, const json_t *twin, Error *error)
{
    if (!find_calibration(&calibration->store, &calibration->calibrated.nominal,
                          calibration->rig_text, calibration->rig_path, twin, &calibration->results,
                          error))
        return false;
    pass_on_notice(calibration, &calibration->store.notice);
    if (!rebuild(calibration, error)) {
        store_append_repair_advice(error);
        return FAIL_IN(error, "%s", calibration->store.path);
    }
    pass_on_notice(calibration, &calibration->calibrated.notice);
    return true;
}

// Takes the puzzle that the robot was last homed for, if its file still allows that.
static bool recall_puzzle(RigCalibration *calibration, Error *error)
{
    calibration->size = latch_last_size();
    if (!calibration->size)
        return true;
    if (rebuild(calibration, error))
        return true;
    calibration->size = 0;
    return rebuild(calibration, error);
}

bool rig_calibration_load_real(RigCalibration *calibration, Error *error)
{
    if (rig_calibration_lack(calibration))
        return true;
    if (!calibration->size && !recall_puzzle(calibration, error))
        return false;
    return load(calibration, NULL, error);
}

bool rig_calibration_load_twin(RigCalibration *calibration, unsigned flaws, int64_t seed,
                               Error *error)
{
    json_t *twin = json_pack("{si sI}", "flaws", (int)flaws, "seed", (json_int_t)seed);
    const bool ok = load(calibration, twin, error);
    json_decref(twin);
    return ok;
}

void rig_calibration_use_ideal_motors(RigCalibration *calibration)
{
    calibration->has_ideal_motors = true;
    rig_use_twin_motors(&calibration->calibrated.rig);
}

CalibratedRig *rig_calibration_rig(RigCalibration *calibration)
{
    return &calibration->calibrated;
}

const Error *rig_calibration_lack(const RigCalibration *calibration)
{
    return calibration->lack.kind == ERROR_NONE ? NULL : &calibration->lack;
}

const char *rig_calibration_rig_text(const RigCalibration *calibration)
{
    return calibration->rig_text;
}

const char *rig_calibration_rig_path(const RigCalibration *calibration)
{
    return *calibration->rig_path ? calibration->rig_path : NULL;
}

json_t *rig_calibration_results(const RigCalibration *calibration)
{
    return calibration->results;
}

const char *rig_calibration_path(const RigCalibration *calibration)
{
    return *calibration->store.path ? calibration->store.path : NULL;
}

PlotPath rig_calibration_plot_path(const RigCalibration *calibration, bool has_console)
{
    if (*calibration->store.path)
        return calibration_file_plot_path(calibration->store.path);
    PlotPath path = {""};
    char folder[PATH_MAX];
    if (has_console && latch_folder(folder, &(Error){0}))
        text_append(path.text, sizeof path.text, "%s/colours-twin.png", folder);
    return path;
}

bool rig_calibration_check(const RigCalibration *calibration, Error *error)
{
    if (calibration->store.ambiguity.kind != ERROR_NONE)
        return FAIL_AS(error, &calibration->store.ambiguity);
    return true;
}

bool rig_calibration_is_same(const RigCalibration *old, const RigCalibration *fresh)
{
    if (strcmp(old->rig_text, fresh->rig_text) != 0)
        return false;
    if (old->calibrated.rig.kinematics.size != fresh->calibrated.rig.kinematics.size)
        return false;
    if (!*fresh->store.path)
        return true;
    if (!json_equal(old->store.identity, fresh->store.identity))
        return false;
    if (strcmp(old->store.path, fresh->store.path) != 0)
        return false;
    if (old->store.ambiguity.kind != fresh->store.ambiguity.kind)
        return false;
    return old->results == fresh->results || json_equal(old->results, fresh->results);
}

// Checks and saves the results, and makes them those that the rig is rebuilt from.
static bool save_results(RigCalibration *calibration, json_t *results, Error *error)
{
    if (!results)
        return FAIL(error, ERROR_FAILED, "out of memory");
    if (!build_rig(calibration, results, &(CalibratedRig){0}, error))
        return false;
    json_t *kept = *calibration->store.path ? store_save(&calibration->store, results, error)
                                            : json_incref(results);
    if (!kept)
        return false;
    json_decref(calibration->results);
    calibration->results = kept;
    return true;
}

// What fails here does not undo the calibration, so it is only a notice.
static void rebuild_for_robot(RigCalibration *calibration, Robot *robot)
{
    Error why;
    if (!robot_edit_rig(robot, rebuild, calibration, &why))
        calibration->on_notice(calibration->context, &why);
}

bool rig_calibration_keep(RigCalibration *calibration, Robot *robot, Error *error)
{
    json_t *results = calibrated_rig_to_json(&calibration->calibrated, *calibration->store.path);
    const bool ok = save_results(calibration, results, error);
    json_decref(results);
    rebuild_for_robot(calibration, robot);
    return ok;
}

void rig_calibration_take_back(RigCalibration *calibration, Robot *robot)
{
    rebuild_for_robot(calibration, robot);
}

bool rig_calibration_forget_tolerances(RigCalibration *calibration, Robot *robot, Error *error)
{
    if (!json_object_get(calibration->results, "tolerances"))
        return true;
    json_t *results = json_copy(calibration->results);
    json_object_del(results, "tolerances");
    const bool is_saved = save_results(calibration, results, error);
    json_decref(results);
    if (is_saved)
        rebuild_for_robot(calibration, robot);
    return is_saved;
}

bool rig_calibration_adopt(RigCalibration *calibration, Robot *robot, const char *name,
                           Error *error)
{
    if (!*calibration->store.path)
        return FAIL(error, ERROR_INPUT, "a twin without --flaws keeps no calibration file");
    json_t *results =
        adopt_read(&calibration->store, &calibration->calibrated.nominal, name, error);
    if (!results)
        return false;
    const bool is_saved = save_results(calibration, results, error);
    json_decref(results);
    if (!is_saved)
        return false;
    rebuild_for_robot(calibration, robot);
    pass_on_notice(calibration, &calibration->calibrated.notice);
    return adopt_finish(&calibration->store, name, error);
}

// Loads and saves a rig's calibration. The calibrated rig is always rebuilt from the rig file's
// text and the kept results, so the robot works just as it will after a restart.
#include "calibration/rig_calibration.h"

#include "calibration/colours/plot.h"
#include "calibration/colours/separation.h"
#include "calibration/storage/findings.h"
#include "calibration/storage/store/adopt.h"
#include "calibration/storage/store/find.h"
#include "calibration/storage/store/solves.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "controller/history/record.h"
#include "vision/robot/teaching.h"

#include <string.h>
#include <unistd.h>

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
    if (!build_rig(calibration, calibration->results, &calibration->calibrated, error))
        return false;
    Error why;
    if (!solves_load(&calibration->store, &calibration->calibrated, &why)) {
        error_append(&why, "; the cameras start again to learn from solves");
        calibration->on_notice(calibration->context, &why);
    }
    return true;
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

SidePath rig_calibration_plot_path(const RigCalibration *calibration)
{
    if (*calibration->store.path && calibration->calibrated.vision_calibration.has_colours)
        return calibration_file_plot_path(calibration->store.path);
    return (SidePath){""};
}

static const char *last_change(const RigCalibration *calibration)
{
    return json_string_value(json_object_get(calibration->results, "last_change"));
}

static json_t *steps_in_force(const RigCalibration *calibration)
{
    return findings_in_force(calibration->results, &calibration->calibrated);
}

json_t *rig_calibration_findings(const RigCalibration *calibration)
{
    const int frames =
        vision_calibration_count_solve_frames(&calibration->calibrated.vision_calibration);
    return json_pack("{so ss* so*}", "steps", steps_in_force(calibration), "undo",
                     *calibration->store.path ? last_change(calibration) : NULL, "solves",
                     frames ? json_integer(frames) : NULL);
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

static bool check_results(const RigCalibration *calibration, const json_t *results, Error *error)
{
    if (!results)
        return FAIL(error, ERROR_FAILED, "out of memory");
    CalibratedRig *trial = memory_new(1, sizeof *trial, error);
    const bool ok = trial && build_rig(calibration, results, trial, error);
    free(trial);
    return ok;
}

// Checks and saves the results of a change, and makes them those that the rig is rebuilt from.
static bool save_results(RigCalibration *calibration, json_t *results, const char *change,
                         Error *error)
{
    if (!check_results(calibration, results, error))
        return false;
    // Grids that are saved in a row are one change, so that undoing it finds what was measured.
    const char *last = last_change(calibration);
    const bool goes_on = last && strcmp(last, "grid") == 0 && strcmp(change, "grid") == 0;
    json_object_set_new(results, "last_change", json_string(change));
    json_t *kept = *calibration->store.path
                       ? store_save(&calibration->store, results, !goes_on, error)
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

// Draws the plot of the colours that are in force, or removes it if there are none.
static void redraw_plot(const RigCalibration *calibration)
{
    if (!*calibration->store.path)
        return;
    const SidePath path = calibration_file_plot_path(calibration->store.path);
    json_t *steps = steps_in_force(calibration);
    Error why;
    if (!json_object_get(steps, "colours"))
        unlink(path.text);
    else if (!plot_colours(&calibration->calibrated, path.text, &why))
        calibration->on_notice(calibration->context, &why);
    json_decref(steps);
}

// Saves a change's results, which it frees, and rebuilds the rig from whichever are then in force.
static bool apply_change(RigCalibration *calibration, Robot *robot, json_t *results,
                         const char *change, Error *error)
{
    const bool ok = save_results(calibration, results, change, error);
    json_decref(results);
    rebuild_for_robot(calibration, robot);
    return ok;
}

static void note_colours(const RigCalibration *calibration, json_t *findings, json_t *report)
{
    const SidePath plot = rig_calibration_plot_path(calibration);
    if (*plot.text)
        json_object_set_new(report, "plot", record_text(plot.text));
    findings_set(findings, "colours", report);
}

// Adds a step's report to the findings. Returns whether that changes the findings of the colours.
static bool note_step(const RigCalibration *calibration, const char *step, json_t *report,
                      json_t *findings)
{
    if (strcmp(step, "colours") == 0) {
        note_colours(calibration, findings, report);
        return true;
    }
    findings_set(findings, step, report);
    if (strcmp(step, "camera") != 0 || !json_object_get(findings, "colours"))
        return false;
    // The camera step has learnt the colours afresh, so the old verdict on them is void.
    json_t *colours = json_object();
    separation_report(&calibration->calibrated, colours);
    note_colours(calibration, findings, colours);
    json_decref(colours);
    return true;
}

bool rig_calibration_keep(RigCalibration *calibration, Robot *robot, const char *change,
                          json_t *report, Error *error)
{
    json_t *results =
        calibrated_rig_to_json(&calibration->calibrated, !calibration->has_ideal_motors);
    json_t *findings = steps_in_force(calibration);
    const bool has_new_colours = report && note_step(calibration, change, report, findings);
    json_object_set_new(results, "findings", findings);
    if (!apply_change(calibration, robot, results, change, error))
        return false;
    if (has_new_colours)
        redraw_plot(calibration);
    return true;
}

void rig_calibration_take_back(RigCalibration *calibration, Robot *robot)
{
    rebuild_for_robot(calibration, robot);
}

bool rig_calibration_forget_tolerances(RigCalibration *calibration, Robot *robot, Error *error)
{
    json_t *findings = steps_in_force(calibration);
    const bool has_run = json_object_del(findings, "overlap") == 0;
    if (!has_run && !json_object_get(calibration->results, "tolerances")) {
        json_decref(findings);
        return true;
    }
    json_t *results = json_copy(calibration->results);
    json_object_del(results, "tolerances");
    json_object_set_new(results, "findings", findings);
    return apply_change(calibration, robot, results, "overlap", error);
}

static bool check_has_file(const RigCalibration *calibration, Error *error)
{
    if (!*calibration->store.path)
        return FAIL(error, ERROR_INPUT,
                    "a twin without --flaws keeps no calibration file, except in the service");
    return true;
}

// Puts whole results, which it frees, in the place of the rig's. They are NULL if they could not be
// read.
static bool replace_results(RigCalibration *calibration, Robot *robot, json_t *results,
                            const char *change, Error *error)
{
    if (!results)
        return false;
    if (!apply_change(calibration, robot, results, change, error))
        return false;
    redraw_plot(calibration);
    pass_on_notice(calibration, &calibration->calibrated.notice);
    return true;
}

bool rig_calibration_adopt(RigCalibration *calibration, Robot *robot, const char *name,
                           Error *error)
{
    if (!check_has_file(calibration, error))
        return false;
    json_t *results =
        adopt_read(&calibration->store, &calibration->calibrated.nominal, name, error);
    if (!replace_results(calibration, robot, results, "adopt", error))
        return false;
    return adopt_finish(&calibration->store, name, error);
}

bool rig_calibration_undo(RigCalibration *calibration, Robot *robot, Error *error)
{
    if (!check_has_file(calibration, error))
        return false;
    if (!last_change(calibration))
        return FAIL(error, ERROR_FAILED, "this rig's calibration has no change to undo");
    return replace_results(calibration, robot, store_read_previous(&calibration->store, error),
                           "undo", error);
}

bool rig_calibration_learn(RigCalibration *calibration, const Observations *look, const Scan *scan,
                           Error *error)
{
    CalibratedRig *calibrated = &calibration->calibrated;
    bool is_taught = false;
    if (!calibrated->rig.attempt.keeps_learning || !calibration->store.has_file)
        return true;
    if (!teaching_add_scan(&calibrated->vision_calibration, look, scan, &is_taught, error))
        return false;
    return !is_taught || solves_save(&calibration->store, calibrated, error);
}

bool rig_calibration_forget_solves(RigCalibration *calibration, int *frames, Error *error)
{
    CalibratedRig *calibrated = &calibration->calibrated;
    if (!check_has_file(calibration, error))
        return false;
    if (!solves_remove(&calibration->store, error))
        return false;
    *frames = vision_calibration_count_solve_frames(&calibrated->vision_calibration);
    vision_calibration_forget_solves(&calibrated->vision_calibration);
    return vision_calibration_fit(&calibrated->vision_calibration, calibrated->rig.cameras.count,
                                  error);
}

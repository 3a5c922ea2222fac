// A rig file with its saved calibration: loading them, and keeping, adopting or taking back
// results.
#pragma once

#include "calibration/storage/calibrated_rig.h"
#include "calibration/storage/calibration_file.h"
#include "controller/robot/robot.h"
#include "vision/robot/observations.h"

typedef struct RigCalibration RigCalibration;

// Gets a message for the user, which it only borrows.
typedef void CalibrationNotice(void *context, const Error *notice);

// Reads a rig file, or a built-in rig, with no calibration yet. `size` is the cube's, or 0 for the
// file's own. Returns an object for rig_calibration_free, or NULL with the error set.
RigCalibration *rig_calibration_new(const char *source, int size, CalibrationNotice *on_notice,
                                    void *context, Error *error);
// Frees the object, which may be NULL.
void rig_calibration_free(RigCalibration *calibration);

// Loads a real robot's calibration, if it has one. Unless a size was given, the robot goes on with
// the puzzle that it was last homed for.
bool rig_calibration_load_real(RigCalibration *calibration, Error *error);
// Loads the calibration of the twin that has these flaws and this seed, if it has one.
bool rig_calibration_load_twin(RigCalibration *calibration, unsigned flaws, int64_t seed,
                               Error *error);
// Gives the rig the motors of a twin with no flaws, which are not calibrated. Call it before
// rig_calibration_load_twin.
void rig_calibration_use_ideal_motors(RigCalibration *calibration);

// Returns the rig as calibrated, which stays at this address for the object's life.
CalibratedRig *rig_calibration_rig(RigCalibration *calibration);
// Returns what an unfinished rig file lacks, which the object keeps, or NULL for a finished one.
const Error *rig_calibration_lack(const RigCalibration *calibration);
// Returns the rig file's text, which the object keeps.
const char *rig_calibration_rig_text(const RigCalibration *calibration);
// Returns the rig file's real path, or NULL for a built-in rig.
const char *rig_calibration_rig_path(const RigCalibration *calibration);
// Returns the results, borrowed until they next change, or NULL if there are none.
json_t *rig_calibration_results(const RigCalibration *calibration);
// Returns the path that results are saved to, or NULL if they are not saved.
const char *rig_calibration_path(const RigCalibration *calibration);
// Returns the path of the colours' plot. It is empty if results are not saved, or have no colours.
SidePath rig_calibration_plot_path(const RigCalibration *calibration);
// Returns a new object, or NULL if memory ran out. `steps` has the findings that are in force.
// `undo`, if it is there, names the change that can be undone. `solves`, if it is there, counts the
// frames of confirmed solves that the cameras have learnt from.
json_t *rig_calibration_findings(const RigCalibration *calibration);
// Fails, and says what to do, while a calibration that is not used may be the rig's own.
bool rig_calibration_check(const RigCalibration *calibration, Error *error);
// Returns whether a rig that was read afresh has the same text, puzzle and results as the old one.
bool rig_calibration_is_same(const RigCalibration *old, const RigCalibration *fresh);

// Saves the changes that were made to the calibrated rig, and brings its robot up to date. If they
// cannot be saved, it takes them back and returns false. `change` is a step's name, with its
// report, which may gain a field. Or it is "grid", with a NULL report.
bool rig_calibration_keep(RigCalibration *calibration, Robot *robot, const char *change,
                          json_t *report, Error *error);
// Takes back all changes to the calibrated rig since it was last kept.
void rig_calibration_take_back(RigCalibration *calibration, Robot *robot);
// Gives the rig the tolerances of its rig file again, and saves that.
bool rig_calibration_forget_tolerances(RigCalibration *calibration, Robot *robot, Error *error);
// Gives the rig a copy of the calibration in the state folder's file of that name.
bool rig_calibration_adopt(RigCalibration *calibration, Robot *robot, const char *name,
                           Error *error);
// Gives the rig the calibration that it had before the last change. Undoing is a change too.
bool rig_calibration_undo(RigCalibration *calibration, Robot *robot, Error *error);

// Teaches the cameras the frames of a look, whose scan a solve has proved, and saves
// that. It does nothing if the rig file says not to, or the cameras are not calibrated.
bool rig_calibration_learn(RigCalibration *calibration, const Observations *look, const Scan *scan,
                           Error *error);
// Takes back all that solves have taught, and sets `frames` to how many frames that was.
bool rig_calibration_forget_solves(RigCalibration *calibration, int *frames, Error *error);

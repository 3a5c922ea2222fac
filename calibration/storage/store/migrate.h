// The migration of calibration files of version 1, which do not say which rig they were made for.
#pragma once

#include "calibration/storage/store/rig_identity.h"
#include "calibration/storage/store/store.h"
#include "common/rig/rig.h"

// Gives the path that version 1 used for the store's puzzle and twin.
bool migrate_path(const CalibrationStore *store, char path[PATH_MAX], Error *error);
// Returns whether a version 1 file of that name is for the store's twin, or like the store is for
// no twin.
bool migrate_is_same_twin(const CalibrationStore *store, const char *path);
// Migrates each file that was saved since a rig's devices were last opened, as that rig's. Call it
// before another rig is opened, which leaves no trace of that one.
bool migrate_last_rig(CalibrationStore *store, Error *error);
// Judges by its numbers whether the file is the rig's. Returns MATCH_EXACT, MATCH_UNSURE or
// MATCH_NONE, and sets `why` as rig_identity_match does.
IdentityMatch migrate_match(const CalibrationStore *store, const json_t *file, const Rig *rig,
                            const char **why);
// Returns whether the file, of any version, has a motor that the rig lacks.
bool migrate_has_other_motors(const json_t *file, const Kinematics *kinematics);
// Saves the file's results in the store and sets it aside. Returns a new reference to them, or
// NULL.
json_t *migrate_file(CalibrationStore *store, const char *path, const json_t *file, Error *error);
// Renames the file to PATH.v1, or if that is taken to PATH.v1.2 and so on.
bool migrate_set_aside(const char *path, Error *error);

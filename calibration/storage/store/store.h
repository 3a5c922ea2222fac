// The folder of calibration files, as one rig sees it. Each rig has its own file for each puzzle.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <limits.h>

// One rig's place in the folder. find_calibration opens it.
typedef struct {
    char folder[PATH_MAX];
    char path[PATH_MAX]; // of its file, which may not exist yet; empty if the store is not open
    int size; // of the cube
    json_t *identity; // the rig's; see rig_identity.h
    bool has_file;
    Error notice; // for the user; its kind is ERROR_NONE if there is nothing to tell
    Error ambiguity; // set if an unused file may be this rig's; the robot must then not solve
} CalibrationStore;

// Frees what the store holds.
void store_close(CalibrationStore *store);
// Sets the store's path to one that is named after the rig and has no file yet.
bool store_take_free_path(CalibrationStore *store, Error *error);
// Writes the results and the rig's identity to the store's path. `keeps_previous` is as for
// calibration_file_write.
bool store_write(const CalibrationStore *store, const json_t *results, bool keeps_previous,
                 Error *error);
// Returns a new reference to a file's contents, without what it says of its rig.
json_t *store_results_in(const json_t *file);
// Replaces the rig's file atomically. `keeps_previous` is as for calibration_file_write. Returns a
// new reference to the results as a later command will read them, or NULL.
json_t *store_save(CalibrationStore *store, const json_t *results, bool keeps_previous,
                   Error *error);
// Returns a new reference to the results in PATH.previous, or to empty ones if there is no such
// file. Returns NULL if it is refused.
json_t *store_read_previous(const CalibrationStore *store, Error *error);
// Appends to the error what a user can do about a calibration file that is refused.
void store_append_repair_advice(Error *error);

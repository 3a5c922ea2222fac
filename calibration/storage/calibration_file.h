// One calibration file on disk.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <limits.h>

// Returns whether there is a file at the path.
bool calibration_file_exists(const char *path);
// Returns a new reference to a file's contents, whatever JSON they are, or NULL.
json_t *calibration_file_read_json(const char *path, Error *error);
// Sets `file` to a new reference to the file's contents. Fails, and sets it to NULL, if the file
// cannot be read or does not pass schema_check.
bool calibration_file_read(const char *path, json_t **file, Error *error);
// Replaces the file atomically. With `keeps_previous`, the one before becomes PATH.previous.
bool calibration_file_write(const char *path, const json_t *file, bool keeps_previous,
                            Error *error);

typedef struct {
    char text[PATH_MAX];
} SidePath;

// Returns the path of the file beside a calibration file that has ".ENDING" added to its name.
SidePath calibration_file_side_path(const char *path, const char *ending);
// Returns the path of the plot of colours that goes with a calibration file.
SidePath calibration_file_plot_path(const char *path);

// What the files that read and write a calibration share.
#pragma once

#include "calibration/storage/calibrated_rig.h"

// A file of version 2 holds results of version 1, and says which rig they are for. The history and
// evidence hold the results alone.
enum { CALIBRATION_RESULTS_VERSION = 1, CALIBRATION_FILE_VERSION = 2 };

bool calibration_file_exists(const char *path);
// Sets `file` to a new reference to the file's contents, with its names and types checked.
bool calibration_file_read(const char *path, json_t **file, Error *error);
// Replaces the file atomically. With `keeps_previous`, the one before becomes PATH.previous.
bool calibration_file_write(const char *path, const json_t *file, bool keeps_previous, Error *error);
// Returns whether each of a motor's changes replaces the value that the rig has.
bool calibrated_rig_started_from(const json_t *changes, const Wiring *wiring, int joint);

// One camera's stickers, and their colours if `has_colours`. NULL if it is not located.
json_t *camera_view_to_json(const RigCamera *camera, const CameraOptics *optics, int size,
                        bool has_colours);
// Clears `has_colours` unless every sticker has them.
bool camera_view_from_json(const json_t *view, RigCamera *camera, CameraOptics *optics, int size,
                    bool *has_colours, Error *error);

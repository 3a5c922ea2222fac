// Reads the looks in an attempt's evidence again, for a person who wants to see why a scan failed.
#pragma once

#include "controller/history/evidence/frame_log.h"

// Reads a look, counted from 0, as the robot did. Fails unless the reading is sure, and then says
// why as the robot did; `scan` has the best guess, or a cube of size 0. Unless `folder` is NULL, it
// writes pictures of what was seen there, even if the reading fails. `calibration` may be NULL.
bool rescan_look(const FrameLog *log, size_t look, const VisionCalibration *calibration,
                 const char *folder, Scan *scan, Error *error);
// Writes such pictures of every look. Fails only if a frame cannot be read or a picture written.
bool rescan_annotate_all(const FrameLog *log, const VisionCalibration *calibration,
                         const char *folder, Error *error);

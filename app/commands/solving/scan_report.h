// What a person or a program is told of how a scan placed and turned its photos. Each list is in
// the order of the faces, and is a new reference or NULL.
#pragma once

#include "app/commands/command.h"
#include "vision/scan.h"

// Gives notices of the photos' places and turns, and of what the scan of `source` had to assume.
void scan_report_tell(App *app, const char *source, const Scan *scan);
// Returns the clockwise quarter turns that each face's photo needed.
json_t *scan_report_turns(const Scan *scan);
// Returns the number of each face's photo, from 0.
json_t *scan_report_photos(const Scan *scan);
// Returns the name of each face's file in the folder that was scanned.
json_t *scan_report_files(const char *source, const Scan *scan);

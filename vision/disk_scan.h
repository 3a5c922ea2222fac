// Scanning of a folder of photos or a file of readings, as `fourfold scan PATH` does it.
#pragma once

#include "vision/resolve.h"

// Fills the scan from `path`, which is a folder of six photos (see photos/folder.h) or a file of
// readings. The cube must have `size`, unless that is 0. Returns false on bad input or a refusal.
bool disk_scan_read(const char *path, int size, Scan *scan, Error *error);
// Works as disk_scan_read does. Unless `folder` is NULL, it also writes pictures of what was seen
// there, even if the scan fails.
bool disk_scan_read_annotated(const char *path, int size, const char *folder, Scan *scan,
                              Error *error);

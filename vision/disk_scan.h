// Scans what is on disk.
#pragma once

#include "vision/resolve.h"

// `path` is a folder of six pictures named U, R, F, D, L and B, or a file of readings. The cube
// must have the size, unless that is 0.
bool disk_scan_read(const char *path, int size, Scan *scan, Error *error);
// Unless `folder` is NULL, also writes pictures of what was seen there, however the scan ends.
bool disk_scan_read_annotated(const char *path, int size, const char *folder, Scan *scan,
                           Error *error);

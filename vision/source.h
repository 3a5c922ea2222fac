// Scans what is on disk.
#pragma once

#include "vision/resolve.h"

// `path` is a folder of six upright pictures named U, R, F, D, L and B, or a file of readings.
bool source_scan(const char *path, int size, Scan *scan, Error *error);

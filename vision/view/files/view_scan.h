// Reads a folder of pictures through a view file, as `fourfold scan DIR --view FILE` does.
#pragma once

#include "vision/scan.h"
#include "vision/view/files/view_file.h"

// Fills the scan from the pictures that the view file names. The cube must have `size`, unless that
// is 0. Unless `annotated` is NULL, it writes pictures of what was seen into that folder, also if
// the scan is refused. Returns false on bad input or a refusal.
bool view_scan_folder(const char *folder, const char *view_path, int size, const char *annotated,
                      Scan *scan, Error *error);
// Writes NAME-seen.png into the folder, which it makes if need be. It shows where the camera's
// picture is sampled, and the scan's cube unless that has size 0.
bool view_scan_annotate(const LearntCamera *camera, const Picture *picture, const Scan *scan,
                        const char *folder, Error *error);

// Annotated photos, which show a person what a scan saw (`scan --annotate`).
#pragma once

#include "vision/photos/photos.h"
#include "vision/resolve.h"

// Fills zeroed photos with flat pictures of a file's readings, so that those can be annotated too.
// The caller ends them with photos_release, also after a failure.
bool annotate_paint_readings(const Readings *readings, Photos *photos, Error *error);
// Writes U-seen.png and so on into the folder, for each photo that was loaded. The scan's cube has
// size 0 if no cube was found. Returns false if a picture cannot be written.
bool annotate_photos(const Photos *photos, const Scan *scan, const char *folder, Error *error);

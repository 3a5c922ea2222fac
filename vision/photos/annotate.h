// Annotated photos and frames, which show a person what a scan saw (`--annotate`).
#pragma once

#include "vision/photos/photos.h"
#include "vision/resolve.h"
#include "vision/view/patch.h"

// Fills zeroed photos with flat pictures of a file's readings, so that those can be annotated too.
// The caller ends them with photos_release, also after a failure.
bool annotate_paint_readings(const Readings *readings, Photos *photos, Error *error);
// Writes U-seen.png and so on into the folder, for each photo that was loaded. The scan's cube has
// size 0 if no cube was found. Returns false if a picture cannot be written.
bool annotate_photos(const Photos *photos, const Scan *scan, const char *folder, Error *error);

// A picture from a fixed camera, and where it was sampled.
typedef struct {
    const Picture *picture;
    int size; // of the cube
    const Patch *patches; // for each place
    const int *stickers; // the cube's sticker at each place, or -1 if the place is hidden
    const char *caption; // ASCII
} SampledFrame;

// Writes an annotated copy of a frame to a PNG file. The scan's cube has size 0 if no cube was
// found. Returns false if the picture cannot be written.
bool annotate_frame(const SampledFrame *frame, const Scan *scan, const char *path, Error *error);

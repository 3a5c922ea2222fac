// What the files that read and write a calibration share.
#pragma once

#include "calibration/saved/saved.h"

enum { SAVED_VERSION = 1 };

// One camera's stickers, and their colours if `has_colours`. NULL if it is not located.
json_t *saved_view_from(const RigCamera *camera, const CameraOptics *optics, int size,
                        bool has_colours);
// Clears `has_colours` unless every sticker has them.
bool saved_view_fit(const json_t *view, RigCamera *camera, CameraOptics *optics, int size,
                    bool *has_colours, Error *error);

// The pictures and animations of `fourfold show`: puzzles and rigs, drawn for people to look at.
#pragma once

#include "twin/show/show_spec.h"

enum { SHOW_FRAME_MS = 40, SHOW_FRAMES_MAX = 6000 };

// Writes a still picture as a PNG file: the puzzle after the turns, the stages of building it side
// by side, or the rig at its start beside its whole timeline. Returns false on failure.
bool show_write_png(const ShowSpec *spec, const char *path, Error *error);
// Writes an animation as a GIF file, and stores its number of frames in `frames`. Returns false on
// failure, which includes a need for more than SHOW_FRAMES_MAX frames.
bool show_write_gif(const ShowSpec *spec, const char *path, int *frames, Error *error);

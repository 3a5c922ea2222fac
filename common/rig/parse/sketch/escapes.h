// The texts of a sketch as a rig file writes them: with escapes such as \n, and in lists.
#pragma once

#include "common/base/error.h"
#include "common/rig/sketch/protocol.h"

// Reads one text. The word "none" stands for an empty one.
bool escapes_read(const char *written, SketchText *text, Error *error);
// Reads at most `room` texts that have | between them, and sets `count`.
bool escapes_read_list(const char *written, SketchText *texts, int room, int *count, Error *error);

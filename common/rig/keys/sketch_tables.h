// The sections of a rig file that describe a sketch. sketch_tables.c declares their keys.
#pragma once

#include "common/rig/keys/key.h"

// The longest that one command may take, and that a sketch may take to start.
enum { SKETCH_MS_MAX = 100000, SKETCH_RESET_MS_MAX = 25000 };

// Its draft is a SketchDraft.
extern const Section SKETCH_SECTION;
// Its draft is a PoseDraft.
extern const Section POSE_SECTION;

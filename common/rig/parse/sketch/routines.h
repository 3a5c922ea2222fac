// A sketch's commands that are not moves: those for homing and gripping, and the scan's poses.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/sketch_drafts.h"

// Reads one key of a [pose N] section.
bool routines_read_pose(SketchDraft *draft, const IniEntry *entry, Error *error);
// Adds the routines and the poses to the commands, which have their moves already.
bool routines_complete(SketchDraft *draft, int size, SketchCommands *sketch,
                       SketchProtocol *protocol, Error *error);

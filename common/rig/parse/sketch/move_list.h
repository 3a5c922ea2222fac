// The sections [move_ms] and [spelling], whose keys are moves.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/sketch_drafts.h"

// Reads one line of [move_ms].
bool move_list_read_time(SketchDraft *draft, const IniEntry *entry, Error *error);
// Reads one line of [spelling].
bool move_list_read_spelling(SketchDraft *draft, const IniEntry *entry, Error *error);
// Makes the listed moves the first commands, and spells each. `endings` are what follows a move's
// letters, by its quarters.
bool move_list_complete(const SketchDraft *draft, int size, const SketchText endings[4],
                        SketchCommands *sketch, SketchProtocol *protocol, Error *error);
// Reads at most `room` moves of a cube of this size, and sets `count`.
bool move_list_parse(const char *text, int size, Turn *turns, int room, int *count, Error *error);

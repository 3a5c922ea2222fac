// The sections of a rig whose robot keeps its own sketch: [sketch], [move_ms], [spelling] and
// [pose N].
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/drafts.h"

// Returns whether the entry is in one of those sections.
bool sketch_section_has(const IniEntry *entry);
// Reads an entry of one of those sections. The draft must have been cleared as a SKETCH_SECTION.
bool sketch_section_read(SketchDraft *draft, const IniEntry *entry, Error *error);
// Takes note of an entry of any other section, which may be one that a sketch must not have.
void sketch_section_note_other(SketchDraft *draft, const IniEntry *entry);
// Fills in the rig's commands and their protocol, once the size of its cube is known. On a rig of
// another mechanism, it only refuses those sections.
bool sketch_section_complete(RigDraft *draft, Error *error);

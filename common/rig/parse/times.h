// The times of [slide] and [turn] that a rig file leaves out.
#pragma once

#include "common/rig/keys/drafts.h"

// Works out each slide's and each turn's time from the more general keys. Times that only the
// motors can give stay UNSET. Fails if a rig without motors lacks a time, or if times disagree.
bool times_complete(RigDraft *draft, Error *error);

// Chooses what a twin's cube really forgives.
#pragma once

#include "common/base/maths/random.h"
#include "common/rig/rig.h"
#include "twin/twin_limits.h"

// Returns the limits in the rig's [twin] section, or else just what its tolerances claim.
TwinLimits true_limits_of_sound_twin(const Rig *rig);
// Returns the limits of a flawed twin. FLAW_TIGHT draws those that [twin] does not give from
// `random`. Without it they are a little wider than a sound twin's, as no calibration is exact.
TwinLimits true_limits_of_flawed_twin(const Rig *nominal, unsigned flaws, Random *random);

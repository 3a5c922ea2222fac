// The true limits of a twin's cube, from its rig file and its flaws.
#include "twin/motors/true_limits.h"

#include "twin/flaws.h"
#include "twin/motors/drivetrain.h"
#include "twin/physics/dead_bands.h"

#include <math.h>

static const double FORGIVEN_DEGREES = DRIVETRAIN_FORGIVEN_HUNDREDTHS / 100.0;

static double key_or(int hundredths, double otherwise)
{
    return hundredths < 0 ? otherwise : hundredths / 100.0;
}

// Only direct drive turns neighbouring faces one straight after the other, and so has a
// reverse corner cut of its own.
static TwinLimits apply_keys(const Rig *rig, TwinLimits limits)
{
    const TwinSettings *keys = &rig->twin;
    limits.corner_cut_degrees = key_or(keys->corner_cut_hundredths, limits.corner_cut_degrees);
    limits.reverse_cut_degrees = key_or(keys->reverse_cut_hundredths, limits.reverse_cut_degrees);
    limits.clearance_percent = key_or(keys->clearance_hundredths, limits.clearance_percent);
    if (!kinematics_fixes_centres(&rig->kinematics))
        limits.reverse_cut_degrees = limits.corner_cut_degrees;
    limits.reverse_cut_degrees = fmin(limits.reverse_cut_degrees, limits.corner_cut_degrees);
    return limits;
}

TwinLimits true_limits_of_sound_twin(const Rig *rig)
{
    return apply_keys(rig, dead_bands_claimed_limits(&rig->kinematics));
}

// Fingers on a layer leave it less room than a motor on its centre does.
static TwinLimits draw_limits(const Kinematics *kinematics, Random *random)
{
    TwinLimits limits;
    limits.corner_cut_degrees = kinematics_fixes_centres(kinematics)
                                    ? random_between(random, 15, 28)
                                    : random_between(random, 4, 12);
    limits.reverse_cut_degrees = random_between(random, 5, 15);
    limits.clearance_percent = random_between(random, 13, 22);
    return limits;
}

TwinLimits true_limits_of_flawed_twin(const Rig *nominal, unsigned flaws, Random *random)
{
    if (flaws_include(flaws, FLAW_TIGHT))
        return apply_keys(nominal, draw_limits(&nominal->kinematics, random));
    TwinLimits limits = dead_bands_claimed_limits(&nominal->kinematics);
    limits.corner_cut_degrees += FORGIVEN_DEGREES;
    limits.reverse_cut_degrees += FORGIVEN_DEGREES;
    limits.clearance_percent += DRIVETRAIN_FORGIVEN_PERCENT;
    return apply_keys(nominal, limits);
}

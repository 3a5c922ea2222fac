// The dead band round each stop of each joint, within which the joint counts as being at the stop.
// This is how the twin's physics lets motions overlap.
#pragma once

#include "common/rig/rig.h"
#include "twin/twin_limits.h"

// Widths are to one side of a stop, in quarter turns and in layers.
typedef struct {
    double corner_cut, reverse_cut;
    double slide[ARM_COUNT][DEPTH_COUNT - 1]; // within the layer that starts at each depth
    bool allow_overlap; // some band is wider than 0
} DeadBands;

// Returns the limits that the rig's tolerances claim.
TwinLimits dead_bands_claimed_limits(const Kinematics *kinematics);
// Returns the limits, with each corner cut at least as wide as the fingers' play. A rig that
// wiggles has a little more play than its wiggle.
TwinLimits dead_bands_add_play(const Kinematics *kinematics, TwinLimits limits);
// Returns the dead bands of a rig whose cube has these limits.
DeadBands dead_bands_from_limits(const Rig *rig, TwinLimits limits);
// Returns the nearest whole position, if `position` is within `width` of it. Positions between two
// such bands are stretched, so that the result has no jumps.
double dead_bands_snap(double position, double width);
// Returns a joint's position as dead_bands_snap does, with the joint's own bands.
double dead_bands_remove(const DeadBands *bands, int joint, double position);

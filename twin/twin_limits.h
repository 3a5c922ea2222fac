// What the twin's cube really forgives. A rig file's tolerances may overstate it.
#pragma once

typedef struct {
    double corner_cut_degrees; // how far from square a layer may be when the next motion starts
    double reverse_cut_degrees; // the same on direct drive, for a turn that cuts in reverse
    // How far from a depth the fingers may be, as a share of the slide's shortest travel between
    // two depths.
    double clearance_percent;
} TwinLimits;

// The flaws that a twin can be built with, for calibration to find.
//
// A set of flaws is an unsigned with the bit `1U << flaw` for each. docs/guides/calibration.md
// gives their sizes.
#pragma once

#include <stdbool.h>

typedef enum {
    FLAW_REVERSED, // one arm's steppers turn the wrong way
    FLAW_GEARING, // one wrist needs twice the steps for a turn
    FLAW_HOME, // each wrist's home is some degrees off
    FLAW_BACKLASH, // slack in the wrists' gears
    FLAW_PLAY, // slack between the fingers and the cube
    FLAW_STOPS, // the slides' depths are not where the rig file says
    FLAW_STALL, // the motors are slower than the rig file says
    FLAW_TILT, // the camera is aslant, and rotated
    FLAW_MIRROR, // the camera's picture is mirrored
    FLAW_LIGHT, // the lamp is warm, dim and flickering
    FLAW_SHAKE, // the camera shakes after each motion
    FLAW_TIGHT, // the cube's corner cut and the fingers' clearance are not what the rig file says
    FLAW_COUNT,
} Flaw;

// Returns whether a set of flaws has this one.
static inline bool flaws_include(unsigned flaws, Flaw flaw)
{
    return flaws >> flaw & 1;
}

// Returns the number under which a twin with these flaws keeps its calibration. The number for all
// the flaws stays the one that stored files have.
static inline unsigned flaws_stored_number(unsigned flaws)
{
    return flaws == (1U << FLAW_COUNT) - 1 ? (1U << FLAW_TIGHT) - 1 : flaws;
}

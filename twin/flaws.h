// What can be wrong with a robot as it was built.
#pragma once

typedef enum {
    FLAW_REVERSED, // one wrist's motor, and one stepper slide's
    FLAW_GEARING, // one wrist has twice the steps
    FLAW_HOME, // each sensor is some degrees off
    FLAW_BACKLASH,
    FLAW_PLAY, // between the fingers and the cube
    FLAW_STOPS, // of the slides
    FLAW_STALL, // the motors are slower than the file says
    FLAW_TILT, // and turned
    FLAW_MIRROR,
    FLAW_LIGHT, // warm, dim and flickering
    FLAW_SHAKE, // the camera, after each motion
    FLAW_COUNT,
} Flaw;

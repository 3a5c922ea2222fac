// A scan by hand: a person shows the six faces to the rig's camera, one after another.
#pragma once

#include "controller/look.h"
#include "controller/robot/motion.h"

// Hears which face is about to be asked for, and gets FACE_COUNT when no more will be.
typedef void HandScanListener(void *context, Face face);

// Asks for each face until the camera finds it, and reads the cube. Nothing moves. The result is
// LOOK_UNSURE, with the reason in `error`, if `scan` is only a guess or has a cube of size 0.
LookResult hand_scan(RobotMotion *motion, HandScanListener *on_face, void *context, Scan *scan,
                     Error *error);
